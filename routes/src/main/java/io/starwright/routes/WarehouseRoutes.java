package io.starwright.routes;

import io.starwright.routes.ActiveLoad.Stage;
import io.starwright.routes.files.Failures;
import io.starwright.routes.files.KeptFiles;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.List;
import java.util.function.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;

/** The steps of a load that work in the warehouse. */
final class WarehouseRoutes extends RouteBuilder {

  @Override
  public void configure() {
    from("direct:prepare").routeId("starwright-prepare").process(on(WarehouseRoutes::prepare));

    step("validate", Stage.EXTRACTED, "direct:extract")
        .process(on(load -> load.reach(Stage.VALIDATED, load.star().validate())));

    step("load", Stage.VALIDATED, "direct:validate")
        .process(
            on(load -> {
              load.star().merge();
              load.reach(Stage.MERGED, List.of());
            }));

    step("aggregate", Stage.MERGED, "direct:load")
        .process(
            on(load -> {
              load.star().aggregate();
              load.reach(Stage.AGGREGATED, List.of());
            }));

    step("reconcile", Stage.AGGREGATED, "direct:aggregate")
        .process(on(load -> load.reach(Stage.RECONCILED, load.star().reconcile())));

    step("publish", Stage.RECONCILED, "direct:reconcile")
        .process(on(load -> load.star().publish()));

    from("direct:finish").routeId("starwright-finish").process(on(WarehouseRoutes::finish));

    from("direct:discard").routeId("starwright-discard").process(on(WarehouseRoutes::discard));
  }

  /**
   * Starts a step's route. If the work before it was lost while the load waited, that is done again
   * first.
   */
  private ProcessorDefinition<?> step(String name, Stage needed, String earlierStep) {
    return from("direct:" + name)
        .routeId("starwright-" + name)
        .process(on(ActiveLoad::requireNoFailure))
        .filter(exchange -> !Exchanges.body(exchange, ActiveLoad.class).hasReached(needed))
        .to(earlierStep)
        .end()
        .process(on(load -> load.progress().step(name)));
  }

  private static Processor on(Consumer<ActiveLoad> work) {
    return exchange -> work.accept(Exchanges.body(exchange, ActiveLoad.class));
  }

  private static void prepare(ActiveLoad load) {
    if (load.load().kind() == Load.Kind.RUN) {
      load.project().hooks().before().forEach(load.warehouse()::runHook);
    }
  }

  /** The load is published by now, so nothing here may fail it. */
  private static void finish(ActiveLoad load) {
    Warehouse warehouse = load.warehouse();
    warehouse.resume();
    int id = load.load().id();
    warehouse.afterPublishing(
        load.project(),
        load.findings(),
        id,
        List.of(load::tidy, () -> new KeptFiles(load.project(), warehouse).archive(id)));
  }

  private static void discard(ActiveLoad load) {
    Warehouse warehouse = load.warehouse();
    int id = load.load().id();
    warehouse.resume();
    load.fail(new LoadFailure("The workflow gave the load up."));
    try {
      warehouse.loads().fail(id, Failures.describe(load.failure().orElseThrow()));
      warehouse.save(load.findings(), id);
    } catch (DatabaseFailure e) {
      load.remarks()
          .add(
              "The failure could not be recorded in the warehouse; the next command will do that.");
    }
  }
}
