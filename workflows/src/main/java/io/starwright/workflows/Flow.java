package io.starwright.workflows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.camel.RoutesBuilder;

/**
 * The process that a load follows.
 *
 * @param bpmn defines the process {@code starwright_load}
 * @param routes any routes that it calls beside the built-in ones
 */
public record Flow(String bpmn, List<RoutesBuilder> routes) {

  public static Flow standard() {
    try (InputStream in = requireNonNull(Flow.class.getResourceAsStream("load.bpmn20.xml"))) {
      return new Flow(new String(in.readAllBytes(), UTF_8), List.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
