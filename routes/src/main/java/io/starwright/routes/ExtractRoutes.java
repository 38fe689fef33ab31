package io.starwright.routes;

import io.starwright.config.model.SourceTable;
import io.starwright.routes.extract.Extraction;
import io.starwright.routes.extract.Shipment;
import io.starwright.routes.extract.Transfer;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;

/** Finds a load's files, decodes those that need it, and moves their rows to the work area. */
final class ExtractRoutes extends RouteBuilder {

  @Override
  public void configure() {
    from("direct:extract")
        .routeId("starwright-extract")
        .process(exchange -> Exchanges.body(exchange, ActiveLoad.class).requireNoFailure())
        .filter(exchange ->
            !Exchanges.body(exchange, ActiveLoad.class).hasReached(ActiveLoad.Stage.EXTRACTED))
        .to("direct:stage-sources");

    from("direct:stage-sources")
        .routeId("starwright-stage-sources")
        .process(ExtractRoutes::begin)
        .doTry()
        .to("direct:read-sources")
        .doFinally()
        .process(exchange -> extraction(exchange).close())
        .end()
        .process(exchange -> load(exchange).reach(ActiveLoad.Stage.EXTRACTED, List.of()));

    from("direct:read-sources")
        .routeId("starwright-read-sources")
        .process(exchange -> extraction(exchange).discovery().startFetching())
        .split(Exchanges.expression(exchange -> extraction(exchange).discovery().tables()))
        .stopOnException()
        .to("direct:find-files")
        .end()
        .process(exchange -> load(exchange).keep(extraction(exchange)))
        .split(Exchanges.expression(exchange -> extraction(exchange).shipments()))
        .stopOnException()
        .to("direct:transfer")
        .end();

    from("direct:find-files")
        .routeId("starwright-find-files")
        .process(exchange ->
            extraction(exchange)
                .discovery()
                .findFiles(Exchanges.body(exchange, SourceTable.class)));

    from("direct:transfer")
        .routeId("starwright-transfer")
        .split(Exchanges.expression(exchange -> Exchanges.body(exchange, Shipment.class).files()))
        .stopOnException()
        .to("direct:decode")
        .end()
        .process(exchange ->
            load(exchange).progress().detail(Exchanges.body(exchange, Shipment.class).deliver()));

    from("direct:decode")
        .routeId("starwright-decode")
        .process(exchange -> load(exchange).requireNotCancelled())
        .choice()
        .when(exchange -> file(exchange).isRegular())
        .process(exchange -> file(exchange).passOn())
        .otherwise()
        .process(exchange -> file(exchange).decode());
  }

  private static void begin(Exchange exchange) {
    ActiveLoad load = Exchanges.body(exchange, ActiveLoad.class);
    load.progress().step("extract");

    Exchanges.attach(exchange, ActiveLoad.class, load);

    Exchanges.attach(exchange, Extraction.class, load.startExtraction(exchange.getContext()));
  }

  private static ActiveLoad load(Exchange exchange) {
    return Exchanges.attached(exchange, ActiveLoad.class);
  }

  private static Extraction extraction(Exchange exchange) {
    return Exchanges.attached(exchange, Extraction.class);
  }

  private static Transfer.Item file(Exchange exchange) {
    return Exchanges.body(exchange, Transfer.Item.class);
  }
}
