package io.starwright.routes.downstream;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Link;
import io.starwright.routes.files.Failures;
import io.starwright.warehouse.sql.LoadFailure;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Sends one request, whose answer only has to be a success. It follows no redirect, which would
 * take the secrets along, and its time-out covers the whole exchange.
 */
public final class WebRequest {

  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private WebRequest() {}

  /**
   * Takes an empty body for none.
   *
   * @throws LoadFailure if it fails. The message quotes nothing of the answer, which may echo a
   *     secret
   */
  public static void send(Downstream.Endpoint endpoint, String method, String body) {
    Link link = endpoint.link();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(link.url()))
            .timeout(link.timeout().plusSeconds(1))
            .setHeader("User-Agent", "Starwright")
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (!body.isEmpty()) {
      request.setHeader("Content-Type", "application/json");
    }
    link.headers().forEach(request::setHeader);
    int status =
        await(CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding()), link)
            .statusCode();
    if (status / 100 != 2) {
      throw new LoadFailure(
          "It answered with status "
              + status
              + (status / 100 == 3
                  ? ". No redirect is followed, so give the address that it leads to."
                  : "."));
    }
  }

  private static HttpResponse<Void> await(Future<HttpResponse<Void>> answer, Link link) {
    try {
      return answer.get(link.timeout().toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new LoadFailure("It did not answer within " + link.timeout().toSeconds() + " s.");
    } catch (ExecutionException e) {
      throw new LoadFailure(
          e.getCause() instanceof ConnectException
              ? "It cannot be reached."
              : link.scrub(Failures.describe(e).replace(link.url(), "its url")));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LoadFailure("It was interrupted.");
    } finally {
      answer.cancel(true);
    }
  }
}
