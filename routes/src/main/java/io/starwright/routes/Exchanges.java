package io.starwright.routes;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.support.ExpressionAdapter;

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

  static Expression expression(Function<Exchange, Object> value) {
    return new ExpressionAdapter() {
      @Override
      public Object evaluate(Exchange exchange) {
        return value.apply(exchange);
      }
    };
  }
}
