package dev.worldstore.lab;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.input.BadInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** Serves the page's files by GET, and its questions by POST to {@code /api/NAME}. */
final class Router implements HttpHandler {
  private static final String API = "/api/";
  private static final Pattern FILE = Pattern.compile("/[a-z-]+\\.(html|css|js|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  private record Failure(String error) {}

  private final Routes routes;

  Router(Routes routes) {
    this.routes = routes;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply;
      try {
        reply = answer(exchange);
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        reply = explain(e);
      }
      OriginGuard.protect(exchange.getResponseHeaders());
      exchange.getResponseHeaders().set("Content-Type", reply.type());
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(reply.status(), -1);
      } else {
        exchange.sendResponseHeaders(reply.status(), reply.body().length);
        exchange.getResponseBody().write(reply.body());
      }
    }
  }

  private Reply answer(HttpExchange exchange) throws IOException {
    OriginGuard.check(exchange.getRequestHeaders());
    String path = exchange.getRequestURI().getRawPath();
    Routes.Route route = path.startsWith(API) ? routes.get(path.substring(API.length())) : null;
    String allowed = route == null ? "GET, HEAD" : "POST";
    if (!Arrays.asList(allowed.split(", ", -1)).contains(exchange.getRequestMethod())) {
      exchange.getResponseHeaders().set("Allow", allowed);
      throw new HttpError(405, "This address takes " + allowed);
    }
    if (route == null) {
      return file(path.equals("/") ? "/index.html" : path);
    }
    Object answer = route.answer(Request.read(exchange));
    return answer instanceof Reply reply ? reply : Reply.json(200, answer);
  }

  private static Reply file(String path) throws IOException {
    Matcher name = FILE.matcher(path);
    try (InputStream in = name.matches() ? Router.class.getResourceAsStream("page" + path) : null) {
      if (in == null) {
        throw new HttpError(404, "There is no such page");
      }
      return new Reply(200, Objects.requireNonNull(TYPES.get(name.group(1))), in.readAllBytes());
    }
  }

  private static Reply explain(Throwable failure) {
    int status = 500;
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof HttpError refusal) {
      status = refusal.status();
    } else if (failure instanceof WorldStoreException.NotFound) {
      status = 404;
    } else if (failure instanceof WorldStoreException.Invalid || failure instanceof BadInput) {
      status = 400;
    } else if (failure instanceof WorldStoreException) {
      status = 422;
    } else if (failure instanceof OutOfMemoryError) {
      message = "The lab ran out of memory; ask for less, or give it more in WORLDSTORE_OPTS";
    } else {
      LoggerFactory.getLogger("dev.worldstore").error("A request of the lab failed", failure);
      message = "The lab failed: " + failure;
    }
    return Reply.json(status, new Failure(message));
  }
}
