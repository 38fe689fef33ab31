package io.starwright.routes.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Link;
import java.io.IOException;
import java.io.InputStream;
import java.security.cert.CertificateException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.camel.util.ObjectHelper;
import org.apache.commons.io.function.IOFunction;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;

/** Calls one source's web server, with its account, time-out and retries. */
final class WebClient implements AutoCloseable {
  private final Retries retries;
  private final Map<String, String> headers;
  private final CloseableHttpClient client;

  WebClient(Retries retries) {
    this.retries = retries;
    Link link = retries.link();
    this.headers = new LinkedHashMap<>(link.headers());
    if (link.user() != null) {
      headers.put(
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
    this.client =
        (headers.isEmpty()
                ? builder.setRedirectStrategy(new SafeRedirects())
                : builder.disableRedirectHandling())
            .build();
  }

  /**
   * Reads the answer to a request; empty if the server has nothing there.
   *
   * @param name what messages call the address, which may itself hold a secret
   */
  <T> Optional<T> call(HttpUriRequestBase request, String name, IOFunction<InputStream, T> reader) {
    headers.forEach(request::setHeader);
    return retries.run(() -> {
      try {
        return client.execute(request, response -> read(response, name, reader));
      } catch (SSLHandshakeException | SSLPeerUnverifiedException e) {
        if (e instanceof SSLHandshakeException
            && ObjectHelper.getException(CertificateException.class, e) == null) {
          throw e;
        }
        throw retries.refusal("its certificate cannot be trusted: " + e.getMessage());
      }
    });
  }

  /** Whether the server has something there. The rest of its answer is not waited for. */
  boolean has(HttpUriRequestBase request, String name) {
    AtomicBoolean found = new AtomicBoolean();
    try {
      call(
          request,
          name,
          _ -> {
            found.set(true);
            return request.cancel();
          });
    } catch (Outage cutOff) {
      if (!found.get()) {
        throw cutOff;
      }
    }
    return found.get();
  }

  private <T> Optional<T> read(
      ClassicHttpResponse response, String name, IOFunction<InputStream, T> reader)
      throws IOException {
    int status = response.getCode();
    String answer = name + " was answered with status " + status;
    if (status == 404 || status == 204) {
      return Optional.empty();
    }
    if (status >= 500 || status == 429 || status == 408) {
      throw new IOException(answer);
    }
    if (status != 200) {
      throw retries.refusal(
          answer
              + (status / 100 == 3
                  ? ". No redirect is followed with a password or headers, from https to http, or"
                      + " with keys to another server. Give the address that it leads to"
                  : ""));
    }
    return Optional.of(reader.apply(response.getEntity().getContent()));
  }

  @Override
  public void close() {
    client.close(CloseMode.GRACEFUL);
  }

  /** Neither gives up encryption, nor takes a request's body to another server. */
  private static final class SafeRedirects extends DefaultRedirectStrategy {
    @Override
    public boolean isRedirectAllowed(
        HttpHost from, HttpHost to, HttpRequest redirect, HttpContext context) {
      boolean losesTls =
          from.getSchemeName().equals("https") && !to.getSchemeName().equals("https");
      boolean movesBody =
          !redirect.getMethod().equals("GET") && !from.toHostString().equals(to.toHostString());
      return !losesTls && !movesBody && super.isRedirectAllowed(from, to, redirect, context);
    }
  }
}
