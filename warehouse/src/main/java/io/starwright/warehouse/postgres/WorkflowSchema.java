package io.starwright.warehouse.postgres;

import io.starwright.config.model.Link;

/** The place in a PostgreSQL warehouse for the workflow store. */
public final class WorkflowSchema {

  public static final String NAME = "etl_workflows";

  private WorkflowSchema() {}

  /** Makes the schema if need be, and returns the URL of connections that work in it. */
  public static String prepare(Link link) {
    try (Server server = Server.connect(link, NAME)) {
      server.createSchema(NAME);
    }
    // A process's transaction stays open while its load runs.
    return link.url()
        + (link.url().contains("?") ? "&" : "?")
        + "currentSchema="
        + NAME
        + "&ApplicationName=Starwright+workflows&options=-c+idle_in_transaction_session_timeout%3D0";
  }
}
