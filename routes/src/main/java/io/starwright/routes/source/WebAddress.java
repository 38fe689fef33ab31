package io.starwright.routes.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Link;
import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.util.Timeout;

/** A file that a web server gives. */
record WebAddress(Place.Web place, Retries retries) {

  /** Fetches the file at once, since only the answer says whether there is one. */
  List<Offer> offers(SourceTable table, Path scratchFile) {
    return retries.run(() -> download(table, scratchFile))
        ? List.of(new Offer(table.file(), Optional.empty(), unused -> scratchFile))
        : List.of();
  }

  private boolean download(SourceTable table, Path to) throws IOException {
    Link link = place.link();
    HttpGet request = new HttpGet(place.address());
    link.headers().forEach(request::setHeader);
    if (link.user() != null) {
      request.setHeader(
          "Authorization",
          "Basic "
              + Base64.getEncoder()
                  .encodeToString(
                      (link.user() + ":" + requireNonNullElse(link.password(), ""))
                          .getBytes(UTF_8)));
    }
    Timeout patience = Timeout.of(link.timeout());
    HttpClientBuilder builder =
        HttpClients.custom()
            .disableAutomaticRetries()
            .setUserAgent("Starwright")
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(patience)
                            .setSocketTimeout(patience)
                            .build())
                    .build());
    // A redirect would take the secrets along to wherever it leads.
    try (CloseableHttpClient client =
        (request.getHeaders().length > 0 ? builder.disableRedirectHandling() : builder).build()) {
      return client.execute(request, response -> save(table, response, to));
    } catch (SSLHandshakeException | SSLPeerUnverifiedException e) {
      throw retries.refusal("its certificate cannot be trusted: " + e.getMessage());
    }
  }

  private boolean save(SourceTable table, ClassicHttpResponse response, Path to)
      throws IOException {
    int status = response.getCode();
    String answer = table.file() + " was answered with status " + status;
    if (status == 404 || status == 204) {
      return false;
    }
    if (status >= 500 || status == 429 || status == 408) {
      throw new IOException(answer);
    }
    if (status != 200) {
      throw retries.refusal(
          answer
              + (status / 100 == 3
                  ? ". A request with a password or headers follows no redirect, so give the"
                      + " address that it leads to"
                  : ""));
    }
    try (InputStream in = response.getEntity().getContent();
        OutputStream out = Files.newOutputStream(to)) {
      in.transferTo(out);
    }
    return true;
  }
}
