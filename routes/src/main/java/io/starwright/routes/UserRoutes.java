package io.starwright.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.config.reading.InvalidProjectException;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.dsl.yaml.YamlRoutesBuilderLoader;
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
    files.forEach((name, yaml) -> {
      try (YamlRoutesBuilderLoader loader = new YamlRoutesBuilderLoader()) {
        loader.setCamelContext(context);
        loader.start();
        context.addRoutes(
            loader.loadRoutesBuilder(ResourceHelper.fromBytes(name, yaml.getBytes(UTF_8))));
      } catch (Exception e) {
        throw new InvalidProjectException(
            name + " does not hold valid Camel routes: " + e.getMessage());
      }
    });
  }
}
