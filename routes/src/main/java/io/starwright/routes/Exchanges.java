package io.starwright.routes;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.support.ExpressionAdapter;
import org.jspecify.annotations.Nullable;

/** Typed access to what a Camel exchange carries. */
final class Exchanges {

  private Exchanges() {}

  static <T> T body(Exchange exchange, Class<T> type) {
    return type.cast(requireNonNull(exchange.getIn().getBody()));
  }

  /**
   * Attaches a value to an exchange and to all that is split from it. It is found again by its
   * class.
   */
  static <T> void attach(Exchange exchange, Class<T> type, T value) {
    exchange.setProperty(type.getName(), value);
  }

  static <T> T attached(Exchange exchange, Class<T> type) {
    return type.cast(requireNonNull(exchange.getProperty(type.getName())));
  }

  /**
   * Sends a message down a route, with the headers that tell a user's route which load it is about.
   */
  static Exchange send(
      ProducerTemplate producer, String uri, ActiveLoad load, @Nullable Object body) {
    return send(producer, uri, headersOf(load), body);
  }

  private static Map<String, Object> headersOf(ActiveLoad load) {
    return headers(load.project(), load.load().id(), load.load().asOf());
  }

  static Map<String, Object> headers(Project project, int loadId, Instant asOf) {
    return Map.of(
        "loadId",
        loadId,
        "asOf",
        asOf.toString(),
        "project",
        project.name(),
        "projectFolder",
        project.folder().toString());
  }

  private static Exchange send(
      ProducerTemplate producer, String uri, Map<String, Object> headers, @Nullable Object body) {
    if (uri.startsWith("direct:") && producer.getCamelContext().hasEndpoint(uri) == null) {
      throw new LoadFailure("The project calls " + uri + ", and no route starts there.");
    }
    return producer.send(
        uri,
        exchange -> {
          exchange.getIn().setBody(body);
          headers.forEach(exchange.getIn()::setHeader);
        });
  }

  /** The answer of a user's route: text, rows, or else a stream of bytes; null if it has none. */
  static @Nullable Object ask(CamelContext camel, String uri, ActiveLoad load) {
    return ask(camel, uri, headersOf(load));
  }

  static @Nullable Object ask(CamelContext camel, String uri, Map<String, Object> headers) {
    try (ProducerTemplate producer = camel.createProducerTemplate()) {
      Exchange answer = send(producer, uri, headers, null);
      if (answer.getException() != null) {
        throw new LoadFailure(
            "The route " + uri + " failed: " + Failures.describe(answer.getException()),
            answer.getException());
      }
      Object body = answer.getMessage().getBody();
      return body == null
              || body instanceof String
              || body instanceof Collection
              || body instanceof Map
          ? body
          : answer.getMessage().getMandatoryBody(InputStream.class);
    } catch (IOException | InvalidPayloadException e) {
      throw new LoadFailure("The route " + uri + " gives neither text, bytes nor rows.", e);
    }
  }

  static Expression expression(Function<Exchange, Object> value) {
    return new ExpressionAdapter() {
      @Override
      public Object evaluate(Exchange exchange) {
        return value.apply(exchange);
      }
    };
  }
}
