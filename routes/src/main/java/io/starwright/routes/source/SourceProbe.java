package io.starwright.routes.source;

import io.starwright.config.model.Link;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.FileFinder;
import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.apache.hc.client5.http.classic.methods.HttpGet;

/** Goes as far with a source table as a load does before it reads rows. */
public final class SourceProbe {
  /** Somebody is waiting for the answer. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private SourceProbe() {}

  /**
   * What is there, in words.
   *
   * @throws LoadFailure if a load would fail
   */
  public static String describe(Project project, SourceTable table) throws IOException {
    return switch (table.place()) {
      case Place.Database database -> ofDatabase(project, database, once(table, database.link()));
      case Place.Sftp sftp -> {
        Retries retries = once(table, sftp.link());
        try (SftpFolder folder =
            new SftpFolder(
                new Place.Sftp(
                    retries.link(), sftp.privateKey(), sftp.hostKey(), sftp.knownHosts()),
                retries)) {
          yield ofFiles(table, folder.offers(table).size());
        }
      }
      case Place.Web web -> {
        try (WebClient client = new WebClient(once(table, web.link()))) {
          yield ofFiles(table, client.has(new HttpGet(web.address()), table.file()) ? 1 : 0);
        }
      }
      case Place.Folder _, Place.Route _ -> ofFolder(table);
    };
  }

  /** The size of a table's files, if they are on this machine and can be listed. */
  public static long localBytes(SourceTable table) {
    try {
      return table.place() instanceof Place.Folder
          ? FileFinder.find(table).stream()
              .mapToLong(name -> FileFinder.resolve(table, name).toFile().length())
              .sum()
          : 0;
    } catch (UncheckedIOException describedAlready) {
      return 0;
    }
  }

  private static Retries once(SourceTable table, Link link) {
    return new Retries(
        table.source(),
        new Link(
            link.url(),
            link.user(),
            link.password(),
            link.headers(),
            Collections.min(List.of(link.timeout(), PATIENCE)),
            0),
        Progress.onlyNotices(_ -> {}),
        () -> {});
  }

  private static String ofFolder(SourceTable table) throws IOException {
    if (!Files.isDirectory(table.folder()) && !table.optional()) {
      throw new NoSuchFileException("folder " + table.folder());
    }
    if (Files.exists(table.folder()) && !Files.isExecutable(table.folder())) {
      throw new AccessDeniedException(table.folder().toString());
    }
    List<String> names = FileFinder.find(table);
    for (String name : names) {
      Path file = FileFinder.resolve(table, name);
      if (!Files.isReadable(file)) {
        throw new AccessDeniedException(file.toString());
      }
    }
    return ofFiles(table, names.size());
  }

  private static String ofFiles(SourceTable table, int files) {
    if (files == 0 && !table.optional()) {
      throw new LoadFailure("No file matches " + table.file() + " in " + table.whereabouts() + ".");
    }
    return Words.counted(files, "file") + " in " + table.whereabouts();
  }

  private static String ofDatabase(Project project, Place.Database place, Retries retries) {
    SourceDialect dialect = SourceDialect.of(place.link().url());
    return retries.run(() -> {
      try (Connection connection = dialect.connect(retries.link(), project.folder())) {
        dialect.begin(connection, retries.link());
        if (place.capture() instanceof Place.Log) {
          LoggedTable.find(connection, place.relation(), retries);
          requireReplication(connection, retries);
        }
        String columns;
        try (Statement statement = connection.createStatement();
            ResultSet none =
                statement.executeQuery("select * from " + place.relation() + " where 1 = 0")) {
          columns = Words.counted(none.getMetaData().getColumnCount(), "column");
        }
        SourceDialect.end(connection);
        return columns + " at " + place.link();
      } catch (SQLException e) {
        throw retries.classify("", e);
      }
    });
  }

  /** Amazon's servers give the right through a role. */
  private static void requireReplication(Connection connection, Retries retries)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet fit =
            statement.executeQuery(
"""
select 1 from pg_roles me where rolname = current_user and current_setting('wal_level') = 'logical' and not pg_is_in_recovery()
  and (rolreplication or rolsuper or exists (select from pg_roles r where r.rolname = 'rds_replication' and pg_has_role(me.oid, r.oid, 'member')))
""")) {
      if (!fit.next()) {
        throw retries.refusal(
            "its log needs wal_level = logical, a server that is no standby, and an account with"
                + " the right 'replication'");
      }
    }
  }
}
