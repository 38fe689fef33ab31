package io.starwright.workflows;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.routes.downstream.Deliveries;
import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.overview.Overview;
import java.util.List;

/**
 * How a mart, an export or a hook stands to the star.
 *
 * @param lacking the tables whose present versions it has not been given
 */
public record Standing(
    Downstream.Receiver receiver, List<String> lacking, Deliveries.Delivery last) {

  /** Goes by what was last delivered, and asks none of them. */
  public static List<Standing> allOf(Project project, Overview overview) {
    List<Downstream.Receiver> receivers = project.downstream().receivers();
    if (receivers.isEmpty()) {
      return List.of();
    }
    Deliveries deliveries = new Deliveries(project);
    List<TableVersion> versions = overview.versions();
    return receivers.stream()
        .map(receiver ->
            new Standing(receiver, deliveries.lacking(receiver, versions), deliveries.of(receiver)))
        .toList();
  }

  public boolean isBehind() {
    return !lacking.isEmpty();
  }

  public boolean needsDelivery() {
    return isBehind() || last.error() != null;
  }

  /** In a sentence, with the cause if there is one. */
  public String describe() {
    return "The "
        + receiver.kind()
        + " "
        + receiver.name()
        + (isBehind()
            ? " is behind on " + String.join(", ", lacking) + "."
            : needsDelivery() ? " has failed." : " is up to date.")
        + (last.error() == null ? "" : " " + last.error());
  }
}
