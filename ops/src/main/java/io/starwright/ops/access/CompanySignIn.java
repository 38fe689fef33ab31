package io.starwright.ops.access;

import static java.util.stream.Collectors.toSet;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWT;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import io.starwright.config.model.ConsoleSettings;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * OpenID Connect's code flow, with PKCE. Methods throw {@link LoadFailure} if the provider cannot
 * be reached, or nobody is let in.
 */
public record CompanySignIn(ConsoleSettings.Oidc settings, URI callback) {
  private static final int PATIENCE_MILLIS = 10_000;

  /** What ties the provider's answer to the browser that asked. */
  public record Attempt(String state, String nonce, String verifier) {
    public Attempt() {
      this(new State().getValue(), new Nonce().getValue(), new CodeVerifier().getValue());
    }
  }

  /** Where to send the browser. */
  public URI start(Attempt attempt) {
    Scope scope = new Scope("openid");
    settings.scopes().forEach(scope::add);
    return new AuthenticationRequest.Builder(
            ResponseType.CODE, scope, new ClientID(settings.clientId()), callback)
        .endpointURI(provider().getAuthorizationEndpointURI())
        .state(new State(attempt.state()))
        .nonce(new Nonce(attempt.nonce()))
        .codeChallenge(new CodeVerifier(attempt.verifier()), CodeChallengeMethod.S256)
        .build()
        .toURI();
  }

  private OIDCProviderMetadata provider() {
    try {
      return OIDCProviderMetadata.resolve(
          new Issuer(settings.issuer()), PATIENCE_MILLIS, PATIENCE_MILLIS);
    } catch (GeneralException | IOException e) {
      throw new LoadFailure(
          "The sign-in provider " + settings.issuer() + " cannot be used: " + e.getMessage(), e);
    }
  }

  /** Who the provider vouches for, given what it sent back through the browser. */
  public Identity finish(Attempt attempt, String state, String code) {
    if (!Secret.matches(state, attempt.state()) || code.isBlank()) {
      throw new LoadFailure("The sign-in was refused or has lapsed. Start it again.");
    }
    OIDCProviderMetadata provider = provider();
    ClientID client = new ClientID(settings.clientId());
    try {
      HTTPRequest request =
          new TokenRequest.Builder(
                  provider.getTokenEndpointURI(),
                  new ClientSecretBasic(
                      client, new com.nimbusds.oauth2.sdk.auth.Secret(settings.clientSecret())),
                  new AuthorizationCodeGrant(
                      new AuthorizationCode(code), callback, new CodeVerifier(attempt.verifier())))
              .build()
              .toHTTPRequest();
      request.setConnectTimeout(PATIENCE_MILLIS);
      request.setReadTimeout(PATIENCE_MILLIS);
      TokenResponse response = OIDCTokenResponseParser.parse(request.send());
      JWT token =
          response instanceof OIDCTokenResponse success
              ? success.getOIDCTokens().getIDToken()
              : null;
      if (token == null
          || !(token.getHeader().getAlgorithm() instanceof JWSAlgorithm algorithm)
          || !JWSAlgorithm.Family.SIGNATURE.contains(algorithm)) {
        throw new LoadFailure(
            "The provider gave no ID token that its own key has signed"
                + (response.indicatesSuccess()
                    ? "."
                    : ": " + response.toErrorResponse().getErrorObject().getCode()));
      }
      return identify(
          new IDTokenValidator(
                  provider.getIssuer(),
                  client,
                  algorithm,
                  provider.getJWKSetURI().toURL(),
                  new DefaultResourceRetriever(PATIENCE_MILLIS, PATIENCE_MILLIS))
              .validate(token, new Nonce(attempt.nonce())));
    } catch (GeneralException | IOException | BadJOSEException | JOSEException e) {
      throw new LoadFailure("The provider's answer cannot be trusted: " + e.getMessage(), e);
    }
  }

  private Identity identify(IDTokenClaimsSet claims) {
    Object listed = claims.getClaim(settings.groupsClaim());
    Set<String> groups =
        (listed instanceof List<?> list ? list.stream() : Stream.ofNullable(listed))
            .map(String::valueOf)
            .collect(toSet());
    // Some providers let people claim any address.
    Optional<String> mail =
        Optional.ofNullable(claims.getStringClaim("email"))
            .filter(address -> Boolean.TRUE.equals(claims.getBooleanClaim("email_verified")));
    String name =
        mail.or(() -> Optional.ofNullable(claims.getStringClaim("preferred_username")))
            .orElse(claims.getSubject().getValue());
    return settings.members().entrySet().stream()
        .filter(role ->
            role.getValue().stream()
                .anyMatch(member ->
                    groups.contains(member) || mail.filter(member::equalsIgnoreCase).isPresent()))
        .map(Map.Entry::getKey)
        .max(Comparator.naturalOrder())
        .map(role -> new Identity(name, role))
        .orElseThrow(() ->
            new LoadFailure(
                name
                    + " has no role in this project. Ask an admin to add your group under"
                    + " console.oidc."));
  }
}
