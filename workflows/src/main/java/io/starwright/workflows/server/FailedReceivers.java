package io.starwright.workflows.server;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.routes.downstream.Deliveries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The marts, exports and hooks whose last delivery has failed, each with its error. */
record FailedReceivers(Map<Downstream.Receiver, String> errors) {

  static FailedReceivers of(Project project) {
    Map<Downstream.Receiver, String> errors = new LinkedHashMap<>();
    for (Downstream.Receiver receiver : project.downstream().receivers()) {
      Optional.ofNullable(new Deliveries(project).of(receiver).error())
          .ifPresent(error -> errors.put(receiver, error));
    }
    return new FailedReceivers(errors);
  }

  List<String> warnings() {
    return errors.entrySet().stream()
        .map(failure ->
            "The "
                + failure.getKey().kind()
                + " "
                + failure.getKey().name()
                + " has failed: "
                + failure.getValue().lines().findFirst().orElse(""))
        .toList();
  }

  List<Downstream.Receiver> marts() {
    return errors.keySet().stream()
        .filter(receiver -> receiver instanceof Downstream.Mart)
        .toList();
  }
}
