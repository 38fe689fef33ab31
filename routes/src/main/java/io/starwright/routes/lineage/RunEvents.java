package io.starwright.routes.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.utils.UUIDUtils;
import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.routes.downstream.WebRequest;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.LoadSummary;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.introspect.DefaultAccessorNamingStrategy;
import tools.jackson.databind.json.JsonMapper;

/** Writes the OpenLineage events of loads. Each attempt at a load is a run. */
public final class RunEvents {

  private static final JsonMapper JSON =
      JsonMapper.builder()
          // Each facet has a _producer and a _schemaURL, whose getters would be passed over.
          .accessorNaming(
              new DefaultAccessorNamingStrategy.Provider().withFirstCharAcceptance(false, true))
          .changeDefaultPropertyInclusion(
              usual -> usual.withValueInclusion(JsonInclude.Include.NON_NULL))
          .build();

  /** How a run stands. */
  public enum State {
    START,
    COMPLETE,
    FAIL,
    ABORT
  }

  private final OpenLineage model = new OpenLineage(URI.create("urn:starwright"));
  private final Project project;
  private final Downstream.Lineage settings;

  /** Takes the model that the load runs under, and the settings that are now in force. */
  public RunEvents(Project project, Downstream.Lineage settings) {
    this.project = project;
    this.settings = settings;
  }

  /** Sends an event to each place, and returns a sentence for each that did not take it. */
  public List<String> emit(State state, Warehouse warehouse, int loadId) {
    String event = JSON.writeValueAsString(event(state, warehouse, loadId));
    List<String> failures = new ArrayList<>();
    Path file = settings.file();
    if (file != null) {
      try {
        Files.createDirectories(file.getParent());
        Files.write(
            file,
            (event + "\n").getBytes(UTF_8),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      } catch (IOException e) {
        failures.add(file + ": " + Failures.describe(e));
      }
    }
    Downstream.Endpoint endpoint = settings.endpoint();
    if (endpoint != null) {
      try {
        WebRequest.send(endpoint, "POST", event);
      } catch (LoadFailure e) {
        failures.add(endpoint + ": " + e.getMessage());
      }
    }
    return failures;
  }

  private OpenLineage.RunEvent event(State state, Warehouse warehouse, int loadId) {
    LoadSummary summary = warehouse.overview().load(loadId).orElseThrow();
    Load load = summary.load();
    String job =
        project.name()
            + (project.environment().isEmpty() ? "" : "." + project.environment())
            + "."
            + load.kind().word();
    Datasets datasets =
        state == State.COMPLETE
            ? new Datasets(
                model,
                project,
                load,
                warehouse.overview().details(loadId).findings(),
                warehouse.star().tables())
            : new Datasets(model, project, load, new Findings(), List.of());
    return model.newRunEvent(
        (state == State.START ? summary.startedAt() : Instant.now()).atZone(ZoneOffset.UTC),
        OpenLineage.RunEvent.EventType.valueOf(state.name()),
        // Another process may end a run, so its id follows from the ledger.
        model.newRun(
            UUIDUtils.generateStaticUUID(
                summary.startedAt(),
                (settings.namespace() + "/" + job + "/" + loadId).getBytes(UTF_8)),
            runFacets(load)),
        model.newJob(
            settings.namespace(),
            job,
            model
                .newJobFacetsBuilder()
                .jobType(
                    model
                        .newJobTypeJobFacetBuilder()
                        .processingType("BATCH")
                        .integration("STARWRIGHT")
                        .jobType("JOB")
                        .build())
                .build()),
        datasets.inputs(),
        datasets.outputs());
  }

  /** An error's later lines quote rows, which are not for a catalog. */
  private OpenLineage.RunFacets runFacets(Load load) {
    OpenLineage.RunFacetsBuilder facets =
        model
            .newRunFacetsBuilder()
            .nominalTime(
                model
                    .newNominalTimeRunFacetBuilder()
                    .nominalStartTime(load.asOf().atZone(ZoneOffset.UTC))
                    .build())
            .tags(
                model.newTagsRunFacet(
                    List.of(
                        model.newTagsRunFacetFields(
                            "load_id", String.valueOf(load.id()), "STARWRIGHT"))));
    Optional.ofNullable(load.error())
        .flatMap(error -> error.lines().findFirst())
        .ifPresent(error ->
            facets.errorMessage(
                model
                    .newErrorMessageRunFacetBuilder()
                    .message(error)
                    .programmingLanguage("JAVA")
                    .build()));
    return facets.build();
  }
}
