package io.starwright.ops.console;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.ledger.Checksums;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jetty.ee10.servlet.SessionHandler;
import org.eclipse.jetty.session.AbstractSessionDataStore;
import org.eclipse.jetty.session.NullSessionCache;
import org.eclipse.jetty.session.SessionData;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Keeps browsers' sessions in the state folder, so that a sign-in holds on every node of a cluster.
 * Jetty's own file store lists its folder only once, and reads serialized objects.
 */
final class SharedSessions extends AbstractSessionDataStore {
  private static final JsonMapper JSON = new JsonMapper();

  /** A request that changes nothing renews its session's expiry only so often. */
  private static final int RENEW_SECONDS = 60;

  private static final Map<String, Class<?>> ATTRIBUTES =
      Map.of(
          Guard.VISITOR,
          Guard.Visitor.class,
          Pages.FLASH,
          Flash.class,
          SignInPages.ATTEMPT,
          SignInPages.Pending.class);

  record Stored(
      long created, long saved, long lifetime, long expiry, Map<String, JsonNode> attributes) {}

  private final Path folder;

  private SharedSessions(Project project) {
    this.folder = project.stateFolder().resolve("sessions");
    setSavePeriodSec(RENEW_SECONDS);
  }

  static void use(Project project, SessionHandler sessions) {
    NullSessionCache cache = new NullSessionCache(sessions);
    cache.setSessionDataStore(new SharedSessions(project));
    // The page that a form leads to may be asked of another node.
    cache.setFlushOnResponseCommit(true);
    sessions.setSessionCache(cache);
  }

  /** An id is a secret, and whatever a browser has sent. */
  private Path fileOf(String id) {
    return folder.resolve(Checksums.whole(id));
  }

  private static Optional<Stored> read(Path file) {
    try {
      return Optional.of(JSON.readValue(Disk.text(file), Stored.class));
    } catch (UncheckedIOException | JacksonException goneOrDamaged) {
      return Optional.empty();
    }
  }

  @Override
  public @Nullable SessionData doLoad(String id) {
    return read(fileOf(id)).map(stored -> restore(id, stored)).orElse(null);
  }

  private SessionData restore(String id, Stored stored) {
    SessionData data =
        newSessionData(id, stored.created(), stored.saved(), stored.saved(), stored.lifetime());
    data.setExpiry(stored.expiry());
    data.setLastSaved(stored.saved());
    stored
        .attributes()
        .forEach((name, value) ->
            data.setAttribute(name, JSON.treeToValue(value, requireNonNull(ATTRIBUTES.get(name)))));
    data.clean();
    return data;
  }

  @Override
  public void doStore(String id, SessionData data, long lastSaved) {
    // A request that was under way must not undo a sign-out.
    if (lastSaved > 0 && !Files.exists(fileOf(id))) {
      return;
    }
    Map<String, JsonNode> attributes = new HashMap<>();
    data.getKeys().stream()
        .filter(ATTRIBUTES::containsKey)
        .forEach(name -> attributes.put(name, JSON.valueToTree(data.getAttribute(name))));
    Disk.writeSecret(
        fileOf(id),
        JSON.writeValueAsString(
            new Stored(
                data.getCreated(),
                data.getLastSaved(),
                data.getMaxInactiveMs(),
                data.getExpiry(),
                attributes)));
  }

  @Override
  public boolean delete(String id) {
    Disk.delete(fileOf(id));
    return true;
  }

  @Override
  public boolean doExists(String id) {
    return read(fileOf(id))
        .filter(stored -> stored.expiry() > System.currentTimeMillis())
        .isPresent();
  }

  @Override
  public Set<String> doCheckExpired(Set<String> candidates, long time) {
    return candidates.stream().filter(id -> !doExists(id)).collect(toSet());
  }

  /** A file does not tell its session's id, so it is deleted here. */
  @Override
  public Set<String> doGetExpired(long before) {
    doCleanOrphans(before);
    return Set.of();
  }

  @Override
  public void doCleanOrphans(long before) {
    Disk.list(folder).stream()
        .filter(file -> read(file).filter(stored -> stored.expiry() < before).isPresent())
        .forEach(Disk::delete);
  }

  @Override
  public boolean isPassivating() {
    return false;
  }
}
