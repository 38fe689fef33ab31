package io.starwright.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.starwright.config.reading.InvalidProjectException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.dsl.yaml.YamlRoutesBuilderLoader;
import org.apache.camel.http.base.HttpHeaderFilterStrategy;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.HeaderFilterStrategyAware;
import org.apache.camel.support.ResourceHelper;

/**
 * Adds a project's own routes to a Camel context. It is a class apart, so that other projects do
 * not load the YAML parser.
 */
final class UserRoutes {
  private UserRoutes() {}

  /**
   * Takes the text of each file, by its name.
   *
   * @throws InvalidProjectException if a file holds no valid routes
   */
  static void addTo(CamelContext context, Map<String, String> files) {
    ModelCamelContext model = (ModelCamelContext) context;
    // An HTTP call sends all headers along, and where the project lies is no other machine's
    // business.
    HttpHeaderFilterStrategy headers = new HttpHeaderFilterStrategy();
    headers.getOutFilter().add("projectfolder");
    Stream.of("http", "https")
        .forEach(scheme ->
            ((HeaderFilterStrategyAware) requireNonNull(context.getComponent(scheme)))
                .setHeaderFilterStrategy(headers));
    files.forEach((name, yaml) -> {
      try (YamlRoutesBuilderLoader loader = new YamlRoutesBuilderLoader()) {
        loader.setCamelContext(context);
        loader.start();
        List<RouteDefinition> earlier = List.copyOf(model.getRouteDefinitions());
        context.addRoutes(
            loader.loadRoutesBuilder(ResourceHelper.fromBytes(name, yaml.getBytes(UTF_8))));
        // Camel lets a route take the place of one with its id.
        if (!model.getRouteDefinitions().containsAll(earlier)) {
          throw new IllegalArgumentException("one has the id of a route in another file");
        }
      } catch (Exception e) {
        throw new InvalidProjectException(
            name + " does not hold valid Camel routes: " + e.getMessage());
      }
    });
  }
}
