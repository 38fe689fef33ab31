package io.starwright.config.model;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What follows the star, outside its warehouse.
 *
 * @param receivers the marts, then the exports, then the calls, each in the model's order
 * @param lineage null if loads emit no events
 */
public record Downstream(List<Receiver> receivers, @Nullable Lineage lineage) {

  /** Something that is brought up to date when the star has changed. */
  public sealed interface Receiver {
    String name();

    /** Where it is, with no secret. */
    String address();

    /** The word for its kind. */
    default String kind() {
      return this instanceof Mart ? "mart" : this instanceof Export ? "export" : "hook";
    }
  }

  /**
   * Another warehouse, which gets copies of dimensions.
   *
   * @param dimensions their names; empty for all
   */
  public record Mart(String name, WarehouseSettings warehouse, List<String> dimensions)
      implements Receiver {
    @Override
    public String address() {
      return warehouse.address();
    }
  }

  /** A folder that gets the star as Parquet files. */
  public record Export(String name, Path folder) implements Receiver {
    @Override
    public String address() {
      return folder.toString();
    }
  }

  /** A receiver that gets no rows, and is only told to come for them. */
  public sealed interface Call extends Receiver {}

  /**
   * An HTTP request.
   *
   * @param body null for a JSON object that says what has happened
   */
  public record Request(String name, Endpoint endpoint, String method, @Nullable String body)
      implements Call {
    @Override
    public String address() {
      return endpoint.toString();
    }

    @Override
    public String toString() {
      return address();
    }
  }

  /**
   * A program, which is started with no shell.
   *
   * @param secrets what must not be repeated of its output
   */
  public record Command(
      String name,
      List<String> words,
      Map<String, String> variables,
      Duration timeout,
      List<String> secrets)
      implements Call {
    @Override
    public String address() {
      return scrub(words.get(0));
    }

    public String scrub(String output) {
      return Link.scrub(output, secrets);
    }

    @Override
    public String toString() {
      return address();
    }
  }

  /** An address on the web. Its path may be a secret, as that of a webhook is. */
  public record Endpoint(Link link) {
    @Override
    public String toString() {
      return link.url().replaceFirst("^(\\w+://[^/?#]*).*", "$1");
    }
  }

  /** Where OpenLineage events go: to a file, to an endpoint, or to both. */
  public record Lineage(String namespace, @Nullable Path file, @Nullable Endpoint endpoint) {}
}
