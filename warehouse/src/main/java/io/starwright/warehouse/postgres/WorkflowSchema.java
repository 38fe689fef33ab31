package io.starwright.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Link;
import java.net.URLEncoder;

/** The place in a PostgreSQL warehouse for the workflow store. */
public final class WorkflowSchema {

  public static final String NAME = "etl_workflows";

  private WorkflowSchema() {}

  /** Makes the schema if need be, and returns the URL of connections that work in it. */
  public static String prepare(Link link) {
    try (Server server = Server.connect(link, NAME)) {
      server.createSchema(NAME);
    }
    // A process's transaction stays open while its load runs. The driver takes the last options
    // that a URL has, so these repeat the user's.
    String options =
        requireNonNull(org.postgresql.Driver.parseURL(link.url(), null)).getProperty("options", "")
            + " -c idle_in_transaction_session_timeout=0";
    return link.url()
        + (link.url().contains("?") ? "&" : "?")
        + "currentSchema="
        + NAME
        + "&ApplicationName=Starwright+workflows&options="
        + URLEncoder.encode(options.strip(), UTF_8);
  }
}
