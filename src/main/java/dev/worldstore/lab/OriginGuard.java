package dev.worldstore.lab;

import com.sun.net.httpserver.Headers;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps other sites' pages, in the admin's own browser, away from the saves. */
final class OriginGuard {
  // Any port will do, since a tunnel may change it. Rebinding a name cannot forge these three.
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?");
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private OriginGuard() {}

  static void check(Headers request) {
    List<String> hosts = request.getOrDefault("Host", List.of());
    if (hosts.size() != 1 || !LOOPBACK.matcher(hosts.get(0)).matches()) {
      throw new HttpError(403, "The lab answers only as 127.0.0.1 or localhost");
    }
    for (String origin : request.getOrDefault("Origin", List.of())) {
      if (!origin.equalsIgnoreCase("http://" + hosts.get(0))) {
        throw new HttpError(403, "The lab answers only its own page");
      }
    }
  }

  static void protect(Headers response) {
    response.set("Content-Security-Policy", POLICY);
    response.set("X-Content-Type-Options", "nosniff");
    response.set("Cross-Origin-Resource-Policy", "same-origin");
    response.set("Cross-Origin-Opener-Policy", "same-origin");
    response.set("Referrer-Policy", "same-origin");
    response.set("Cache-Control", "no-store");
  }
}
