package dev.worldstore.bench.measure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.worldstore.Box;
import dev.worldstore.bench.frame.Fork;
import dev.worldstore.bench.frame.Trial;
import dev.worldstore.bench.store.WorldEdits;
import dev.worldstore.lab.Lab;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/** Asks a lab what its page asks at first. Takes the saves, and the number of warm rounds. */
public final class LabTrial implements Trial {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int WIDTH = 860;
  private static final int HEIGHT = 660;

  private URI address;

  @Override
  public void run(Fork fork) throws IOException {
    try (Lab lab = new Lab(fork.path(0), 0, Map.of())) {
      address = lab.uri();
      for (int round = 0; round <= fork.number(1); round++) {
        long start = System.nanoTime();
        firstView();
        fork.report(round == 0 ? "cold" : "warm", Fork.secondsSince(start));
      }
    }
  }

  private void firstView() throws IOException {
    ask("slots", Map.of());
    ask("slot", Map.of());
    Box focus = JSON.treeToValue(JSON.readTree(ask("start", Map.of())).get("focus"), Box.class);
    byte[] picture =
        ask("picture", Map.of("box", screen(focus, 1.2), "step", 1, "colouring", "block"));
    int length = ByteBuffer.wrap(picture).order(ByteOrder.LITTLE_ENDIAN).getInt();
    Fork.check("An empty map", false, JSON.readTree(picture, 4, length).get("legend").isEmpty());
    JsonNode activity = JSON.readTree(ask("activity", Map.of("box", screen(focus, 1))));
    Fork.check("No activity", false, activity.get("visits").isEmpty());
  }

  /** Fits the screen to the focus as the page does, and widens it by a factor. */
  private static Box screen(Box focus, double widening) {
    double across = WIDTH / (focus.maxX() - focus.minX() + 1.0);
    double down = HEIGHT / (focus.maxZ() - focus.minZ() + 1.0);
    double scale = Math.min(6, 0.85 * Math.min(across, down));
    int halfX = (int) (widening * WIDTH / scale / 2);
    int halfZ = (int) (widening * HEIGHT / scale / 2);
    int x = (focus.minX() + focus.maxX()) / 2;
    int z = (focus.minZ() + focus.maxZ()) / 2;
    return Box.of(x - halfX, Integer.MIN_VALUE, z - halfZ, x + halfX, Integer.MAX_VALUE, z + halfZ);
  }

  private byte[] ask(String route, Map<String, Object> parameters) throws IOException {
    Map<String, Object> body = new HashMap<>(parameters);
    body.put("slot", WorldEdits.SLOT);
    URLConnection request = address.resolve("api/" + route).toURL().openConnection(Proxy.NO_PROXY);
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "application/json");
    JSON.writeValue(request.getOutputStream(), body);
    try (InputStream answer = request.getInputStream()) {
      return answer.readAllBytes();
    }
  }
}
