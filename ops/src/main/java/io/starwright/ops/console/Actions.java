package io.starwright.ops.console;

import io.javalin.http.Context;
import io.javalin.http.UploadedFile;
import io.starwright.config.model.ConsoleSettings.Role;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.ops.report.OperatorJson;
import io.starwright.routes.csv.DecisionSheet;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.decision.Decisions;
import io.starwright.warehouse.decision.MemberRuling;
import io.starwright.warehouse.decision.PairRuling;
import io.starwright.warehouse.decision.Receipt;
import io.starwright.warehouse.decision.RowRuling;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.overview.MissingKey;
import io.starwright.warehouse.overview.QuarantinedRow;
import io.starwright.warehouse.overview.Slice;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.Decision;
import io.starwright.workflows.OpenTask;
import io.starwright.workflows.Settling;
import io.starwright.workflows.Undoing;
import io.starwright.workflows.server.Job;
import io.starwright.workflows.server.Station;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that operators can change. Each action has one address for forms, and the same under {@code
 * /api} for programs.
 */
final class Actions {
  private final Station station;
  private final Pages pages;
  private final JobPages jobs;

  Actions(Station station, Pages pages) {
    this.station = station;
    this.pages = pages;
    this.jobs = new JobPages(station, pages);
  }

  void addTo(Router router) {
    jobs.addTo(router);
    add(
        router,
        "/loads",
        context -> {
          Request request = request(context);
          return station.startLoad(
              "A load", by(context), runner -> runner.run(request.asOf(), request.options()));
        });
    add(
        router,
        "/plans",
        context -> {
          Request request = request(context);
          return station.plan(by(context), request.asOf(), request.options());
        });
    add(
        router,
        "/loads/{load}/retry",
        context -> {
          int id = loadId(context);
          Set<LoadOptions.Permission> permissions =
              permissions(context, Input.of(context, "allow_deletes", "allow_data_loss"));
          return station.startLoad(
              "Retrying load " + id, by(context), runner -> runner.retry(id, permissions));
        });
    for (Decision decision : Decision.values()) {
      add(
          router,
          "/loads/{load}/" + decision.name().toLowerCase(Locale.ROOT),
          context -> {
            int id = loadId(context);
            return station.startLoad(
                "Answering load " + id, by(context), runner -> runner.decide(id, decision));
          });
    }
    add(router, "/loads/{load}/cancel", context -> station.cancel(loadId(context), by(context)));
    add(
        router,
        "/loads/{load}/undo",
        context -> {
          int id = loadId(context);
          Decisions.UndoneFiles files =
              Input.of(context, "hold").flag("hold")
                  ? Decisions.UndoneFiles.HOLD
                  : Decisions.UndoneFiles.READ_AGAIN;
          return station.submit(
              "Undoing load " + id, by(context), session -> Undoing.undo(session, id, files));
        });
    add(router, "/missing/{dimension}", this::settleMembers);
    add(router, "/missing/{dimension}/csv", this::upload);
    add(router, "/quarantine/{table}", this::settleRows);
    add(router, "/matches/{dimension}", this::settlePair);
    add(
        router,
        "/decisions/{decision}/withdraw",
        context -> {
          int id = Input.number(context.pathParam("decision"), 0);
          Input input = Input.of(context, "batch", "reason");
          return decide(
              context,
              "Withdrawing decision " + id,
              input.text("reason"),
              settling ->
                  settling.withdraw(
                      id,
                      input.flag("batch") ? Decisions.Extent.BATCH : Decisions.Extent.DECISION));
        });
    for (String prefix : List.of("", "/api")) {
      router.post(prefix + "/tasks/{task}/{action}", Role.OPERATOR, this::actOnTask);
    }
  }

  private void add(Router router, String path, Function<Context, Job<?>> action) {
    for (String prefix : List.of("", "/api")) {
      router.post(
          prefix + path,
          Role.OPERATOR,
          context -> {
            Duration patience = JobPages.patience(context);
            jobs.follow(context, action.apply(context), patience);
          });
    }
  }

  private static String by(Context context) {
    return Guard.admitted(context).orElseThrow().name();
  }

  private static int loadId(Context context) {
    return Input.number(context.pathParam("load"), 0);
  }

  private record Request(@Nullable Instant asOf, LoadOptions options) {}

  private Request request(Context context) {
    Input input = Input.of(context, "as_of", "tables", "allow_deletes", "allow_data_loss");
    Project project = station.project();
    Set<String> tables = new HashSet<>();
    for (String name : input.texts("tables")) {
      tables.addAll(
          Optional.of(project.tablesCalled(name))
              .filter(found -> !found.isEmpty())
              .orElseThrow(() -> new LoadFailure("There is no table '" + name + "'.")));
    }
    String asOf = input.text("as_of");
    return new Request(
        asOf.isBlank() ? null : Input.time(project, asOf),
        new LoadOptions(permissions(context, input), tables, null));
  }

  private static Set<LoadOptions.Permission> permissions(Context context, Input input) {
    Set<LoadOptions.Permission> granted = EnumSet.noneOf(LoadOptions.Permission.class);
    if (input.flag("allow_deletes")) {
      granted.add(LoadOptions.Permission.MASS_DELETES);
    }
    if (input.flag("allow_data_loss")) {
      Guard.require(Guard.admitted(context).orElseThrow(), Role.ADMIN);
      granted.add(LoadOptions.Permission.DATA_LOSS);
    }
    return granted;
  }

  private Job<Receipt> decide(
      Context context, String title, String reason, Function<Settling, Receipt> decision) {
    return station.submit(
        title, by(context), session -> decision.apply(new Settling(session, reason)));
  }

  private Job<?> settleMembers(Context context) {
    Dimension dimension = pages.dimension(context);
    Input input =
        Input.of(
            context,
            "action",
            "keys",
            "all",
            "search",
            "state",
            "attributes",
            "member",
            "until",
            "reason");
    MemberRuling.Choice choice =
        MemberRuling.Choice.of(
            input.text("action"),
            input.values("attributes"),
            input.text("member"),
            input.text("until"),
            station.project().timezone());
    // "All" means those that the operator could see, and not any that a running load is about to
    // add.
    List<String> keys =
        !input.flag("all")
            ? input.texts("keys")
            : station
                .overview(overview ->
                    overview.missing(
                        dimension.name(),
                        TaskPages.stateOf(input.text("state")),
                        Slice.all(input.text("search"))))
                .items()
                .stream()
                .map(MissingKey::ref)
                .toList();
    return decide(
        context,
        "Deciding about " + Words.counted(keys.size(), "key") + " of " + dimension.name(),
        input.text("reason"),
        settling -> settling.members(dimension, keys, choice));
  }

  private Job<?> upload(Context context) {
    Dimension dimension = pages.dimension(context);
    UploadedFile file = Router.isApi(context) ? null : context.uploadedFile("file");
    if (!Router.isApi(context) && (file == null || file.size() == 0)) {
      throw new LoadFailure("Choose the file to upload.");
    }
    Path copy = station.project().stateFolder().resolve("upload-" + UUID.randomUUID() + ".csv");
    DecisionSheet.Filled sheet;
    try {
      Disk.write(
          copy,
          out -> out.write(file == null ? context.bodyAsBytes() : file.content().readAllBytes()));
      sheet =
          DecisionSheet.read(
              station.project(), dimension, file == null ? "the upload" : file.filename(), copy);
    } finally {
      Disk.delete(copy);
    }
    return decide(
        context,
        "Deciding about "
            + Words.counted(sheet.rulings().size(), "key")
            + " of "
            + dimension.name(),
        file == null ? Input.query(context, "reason") : Input.of(context).text("reason"),
        settling -> settling.members(dimension, sheet.rulings(), sheet.spelling()));
  }

  private Job<?> settleRows(Context context) {
    String table = context.pathParam("table");
    Input input = Input.of(context, "action", "entries", "all", "search", "values", "reason");
    RowRuling ruling = RowRuling.of(input.text("action"), input.values("values"));
    List<String> entries =
        !input.flag("all")
            ? input.texts("entries")
            : station
                .overview(overview -> overview.quarantine(table, Slice.all(input.text("search"))))
                .items()
                .stream()
                .map(QuarantinedRow::entry)
                .toList();
    return decide(
        context,
        "Deciding about " + Words.counted(entries.size(), "row") + " of " + table,
        input.text("reason"),
        settling -> settling.rows(table, entries, ruling));
  }

  private Job<?> settlePair(Context context) {
    Dimension dimension = pages.dimension(context);
    Input input = Input.of(context, "action", "one", "other", "reason");
    PairRuling ruling = PairRuling.of(input.text("one"), input.text("other"), input.text("action"));
    return decide(
        context,
        "Deciding about two records of " + dimension.name(),
        input.text("reason"),
        settling -> settling.pair(dimension, ruling));
  }

  private void actOnTask(Context context) {
    String action = context.pathParam("action");
    OpenTask task =
        station
            .tasks()
            .act(
                context.pathParam("task"),
                action,
                Input.of(context, "assignee", "text")
                    .text(action.equals("assign") ? "assignee" : "text"),
                by(context));
    if (Router.isApi(context)) {
      Router.send(context, OperatorJson.of(task));
    } else {
      Pages.redirect(context, Pages.back(context));
    }
  }
}
