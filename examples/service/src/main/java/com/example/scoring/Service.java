package com.example.scoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lanewise.Backend;
import io.lanewise.model.Model;
import io.lanewise.model.Prediction;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;

/** Answers {@code GET /score?FEATURE=VALUE&...} on this machine with a model's prediction. */
public final class Service {
  private static final int THREADS = 8;

  /** Immutable, so all threads share it without a lock. */
  private final Model model;

  private Service(Model model) {
    this.model = model;
  }

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("usage: Service MODEL PORT   (port 0 takes any free one)");
      System.exit(2);
    }
    Model model = Model.load(Path.of(args[0]));
    // Vector code is slow until the JIT has compiled it; no request should wait for that.
    model.network().warmUp();

    // Otherwise each answer's body waits 40 ms for its headers to be acknowledged.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    var address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[1]));
    HttpServer server = HttpServer.create(address, 0);
    server.createContext("/score", new Service(model)::score);
    server.setExecutor(Executors.newFixedThreadPool(THREADS));
    server.start();
    System.out.println(Backend.active() + " back end, port " + server.getAddress().getPort());
  }

  private void score(HttpExchange exchange) throws IOException {
    try {
      Prediction prediction = model.predict(features(exchange.getRequestURI().getRawQuery()));
      boolean classifier = !model.labels().isEmpty();
      reply(exchange, 200, classifier ? prediction.label() : Arrays.toString(prediction.values()));
    } catch (IllegalArgumentException | IllegalStateException badRequest) {
      // The second is for a row whose scores are NaN.
      reply(exchange, 400, badRequest.getMessage());
    }
  }

  private static Map<String, String> features(String query) {
    Map<String, String> features = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(query, "").split("&")) {
      if (pair.isEmpty()) {
        continue;
      }
      String[] parts = pair.split("=", 2);
      String name = URLDecoder.decode(parts[0], UTF_8);
      if (parts.length < 2 || features.put(name, URLDecoder.decode(parts[1], UTF_8)) != null) {
        throw new IllegalArgumentException("give " + name + " once, as " + name + "=VALUE");
      }
    }
    return features;
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = (text + "\n").getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
