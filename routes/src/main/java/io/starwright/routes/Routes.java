package io.starwright.routes;

import io.starwright.config.model.Project;
import io.starwright.routes.mail.Letters;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.NoErrorHandlerBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** A running Camel context with Starwright's routes. */
public final class Routes implements AutoCloseable {

  private final CamelContext context = new DefaultCamelContext();
  private final ProducerTemplate producer;

  /** Starts the built-in routes, and any others that a workflow calls. */
  public Routes(List<RoutesBuilder> others) {
    context.setStreamCaching(false);
    context.setLoadTypeConverters(false);
    context.disableJMX();
    // A failure goes back to the workflow, which decides what follows.
    context.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerBuilder());
    try {
      for (RoutesBuilder routes :
          Stream.concat(
                  Stream.of(new ExtractRoutes(), new WarehouseRoutes(), new MailRoutes()),
                  others.stream())
              .toList()) {
        context.addRoutes(routes);
      }
    } catch (Exception e) {
      throw new IllegalStateException("The routes are not valid", e);
    }
    context.start();
    producer = context.createProducerTemplate();
  }

  /**
   * Sends a load down a route, and says whether that went well. If not, the load has its failure.
   */
  public boolean call(String uri, ActiveLoad load) {
    Exception failure =
        producer.send(uri, exchange -> exchange.getIn().setBody(load)).getException();
    if (failure != null) {
      load.fail(failure);
    }
    return failure == null;
  }

  /** Mails the cause of a failure that came before any load could begin. */
  public void report(Project project, String cause, Consumer<String> remarks) {
    MailRoutes.Round round = new MailRoutes.Round(project, remarks);
    round.post(Letters.aboutFailure(project, null, cause));
    producer.sendBody("direct:send-mail", round);
  }

  @Override
  public void close() {
    context.stop();
  }
}
