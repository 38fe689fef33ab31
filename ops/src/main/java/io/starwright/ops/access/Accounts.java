package io.starwright.ops.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.ConsoleSettings.Role;
import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.postgres.Lease;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A project's accounts. Their file is read at each use, so a change from the command line holds at
 * once. Methods throw {@link LoadFailure} to refuse.
 */
public final class Accounts {
  /** The name of the first admin's account, until that person has chosen one. */
  public static final String UNNAMED = "";

  public static final int SHORTEST_PASSWORD = 10;
  private static final int LONGEST_PASSWORD_BYTES = 72;
  private static final Duration INVITATION = Duration.ofDays(2);
  private static final Pattern NAME = Pattern.compile("[\\pL\\pN][\\pL\\pN._@ -]{0,63}");
  private static final PasswordEncoder PASSWORDS = new BCryptPasswordEncoder(12);
  private static final JsonMapper JSON = new JsonMapper();

  /** The system's lock on a file belongs to a whole process. */
  private static final Object WRITING = new Object();

  /**
   * What a change has come to.
   *
   * @param secret a link or a token, which is shown once and not kept
   */
  public record Changed(String message, Optional<String> secret) {}

  private final Project project;
  private final Path file;

  public Accounts(Project project) {
    this.project = project;
    this.file = project.stateFolder().resolve("accounts.json");
  }

  public static String welcomePath(String secret) {
    return "/welcome/" + secret;
  }

  private List<Account> stored() {
    try {
      return Files.exists(file)
          ? List.of(JSON.readValue(Disk.text(file), Account[].class))
          : List.of();
    } catch (JacksonException e) {
      throw new LoadFailure(
          file + " is damaged. Restore it, or delete it and make the accounts again.", e);
    }
  }

  public List<Account> all() {
    return stored().stream().filter(account -> !account.name().equals(UNNAMED)).toList();
  }

  public Optional<Account> find(String name) {
    return all().stream()
        .filter(account -> account.name().equalsIgnoreCase(name.strip()))
        .findFirst();
  }

  /** The account that a name and a password open. It takes as long if there is no such name. */
  public Optional<Account> signIn(String name, String password) {
    Optional<Account> account = find(name).filter(found -> found.password() != null);
    if (password.getBytes(UTF_8).length > LONGEST_PASSWORD_BYTES) {
      return Optional.empty();
    }
    if (account.isEmpty()) {
      PASSWORDS.encode(password);
    }
    return account.filter(found -> PASSWORDS.matches(password, found.password()));
  }

  public Optional<Account> withToken(String secret) {
    return all().stream()
        .filter(account -> Secret.matches(Secret.digest(secret), account.token()))
        .findFirst();
  }

  public Optional<Account> invitedBy(String secret) {
    return stored().stream()
        .filter(account ->
            Secret.matches(Secret.digest(secret), account.invitation())
                && Instant.now().isBefore(requireNonNull(account.invitedUntil())))
        .findFirst();
  }

  /** The secret of a link that makes the first admin; empty if an admin can sign in already. */
  public Optional<String> inviteFirstAdmin() {
    if (all().stream().anyMatch(Accounts::isAdminPerson)) {
      return Optional.empty();
    }
    String secret = Secret.generate();
    replace(UNNAMED, earlier -> Optional.of(invited(UNNAMED, Role.ADMIN, secret)));
    return Optional.of(secret);
  }

  private static boolean isAdminPerson(Account account) {
    return account.role() == Role.ADMIN && account.password() != null;
  }

  private static Account invited(String name, Role role, String secret) {
    return new Account(
        name, role, null, null, Secret.digest(secret), Instant.now().plus(INVITATION));
  }

  /**
   * Uses an invitation up, and sets the password of its account. The name counts only for the first
   * admin.
   */
  public Account accept(String secret, String name, String password) {
    String hash = hash(password);
    synchronized (WRITING) {
      return Lease.exclusively(
          project, Lease.Duty.ACCOUNTS, () -> useInvitation(secret, name, hash));
    }
  }

  private Account useInvitation(String secret, String name, String hash) {
    Account invited =
        invitedBy(secret)
            .orElseThrow(() -> new LoadFailure("This link has been used, or has expired."));
    Account account =
        new Account(
            invited.name().equals(UNNAMED) ? requireFree(name) : invited.name(),
            invited.role(),
            hash,
            null,
            null,
            null);
    replace(invited.name(), earlier -> Optional.of(account));
    return account;
  }

  public Account changePassword(String name, String old, String password) {
    Account before =
        signIn(name, old).orElseThrow(() -> new LoadFailure("The present password is not right."));
    Account after = new Account(before.name(), before.role(), hash(password), null, null, null);
    replace(name, earlier -> earlier.map(account -> after));
    return after;
  }

  private static String hash(String password) {
    if (password.length() < SHORTEST_PASSWORD
        || password.getBytes(UTF_8).length > LONGEST_PASSWORD_BYTES) {
      throw new LoadFailure(
          "A password needs at least "
              + SHORTEST_PASSWORD
              + " characters, and at most "
              + LONGEST_PASSWORD_BYTES
              + " bytes.");
    }
    return requireNonNull(PASSWORDS.encode(password));
  }

  private String requireFree(String name) {
    if (!NAME.matcher(name.strip()).matches()) {
      throw new LoadFailure("A name has up to 64 letters, digits, spaces and any of . _ @ -");
    }
    if (find(name).isPresent()) {
      throw new LoadFailure("The name " + name.strip() + " is taken.");
    }
    return name.strip();
  }

  /**
   * Does what a word says: {@code add}, {@code token}, {@code reset}, {@code role} or {@code
   * remove}.
   *
   * @param console the address that links start with
   */
  public Changed change(String word, String name, Role role, String console) {
    String secret = Secret.generate();
    Changed link =
        new Changed(
            name.strip()
                + " sets a password with this link, which works once, for "
                + INVITATION.toDays()
                + " days:",
            Optional.of(console + welcomePath(secret)));
    if (word.equals("add") || word.equals("token")) {
      replace(
          name,
          earlier ->
              Optional.of(
                  word.equals("add")
                      ? invited(requireFree(name), role, secret)
                      : new Account(
                          requireFree(name), role, null, Secret.digest(secret), null, null)));
      return word.equals("add")
          ? link
          : new Changed(
              "This is the token of " + name.strip() + ". It is not shown again:",
              Optional.of(secret));
    }
    Account account =
        find(name)
            .orElseThrow(
                () -> new LoadFailure("There is no account or token called " + name + "."));
    return switch (word) {
      case "reset" -> {
        if (account.token() != null) {
          throw new LoadFailure("A token has no password. Remove it, and make another.");
        }
        replace(name, earlier -> earlier.map(old -> invited(old.name(), old.role(), secret)));
        yield link;
      }
      case "role" -> {
        replace(
            name,
            earlier ->
                earlier.map(old ->
                    new Account(
                        old.name(),
                        role,
                        old.password(),
                        old.token(),
                        old.invitation(),
                        old.invitedUntil())));
        yield new Changed(
            "The role of " + account.name() + " is now " + role.word() + ".", Optional.empty());
      }
      case "remove" -> {
        replace(name, earlier -> Optional.empty());
        yield new Changed(account.name() + " is removed.", Optional.empty());
      }
      default -> throw new LoadFailure("'" + word + "' cannot be done to an account.");
    };
  }

  @SuppressWarnings("try") // The lock works by being held.
  private void replace(String name, UnaryOperator<Optional<Account>> change) {
    synchronized (WRITING) {
      if (project.operations().cluster() != null) {
        // A node that is paused would keep a file's lock for good.
        Lease.runExclusively(project, Lease.Duty.ACCOUNTS, () -> rewrite(name, change));
        return;
      }
      Path lockFile =
          Disk.createPrivateFolder(requireNonNull(file.getParent())).resolve("accounts.lock");
      try (FileChannel channel =
              FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock lock = channel.lock()) {
        rewrite(name, change);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void rewrite(String name, UnaryOperator<Optional<Account>> change) {
    List<Account> accounts = new ArrayList<>(stored());
    Optional<Account> earlier =
        accounts.stream()
            .filter(account -> account.name().equalsIgnoreCase(name.strip()))
            .findFirst();
    Optional<Account> later = change.apply(earlier);
    earlier.ifPresent(accounts::remove);
    later.ifPresent(accounts::add);
    if (accounts.stream().anyMatch(Accounts::isAdminPerson)) {
      accounts.removeIf(account -> account.name().equals(UNNAMED));
    }
    accounts.sort(Comparator.comparing(Account::name));
    Disk.writeSecret(file, JSON.writerWithDefaultPrettyPrinter().writeValueAsString(accounts));
  }
}
