package io.starwright.config.model;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a source table's rows are to be had. */
public sealed interface Place {

  /** In files of the source's folder. */
  record Folder() implements Place {}

  /**
   * In files on an SFTP server.
   *
   * @param knownHosts the file in which the server's key is listed, unless it is given as {@code
   *     hostKey}
   */
  record Sftp(Link link, @Nullable Path privateKey, @Nullable String hostKey, Path knownHosts)
      implements Place {}

  /**
   * In the answer to a GET request.
   *
   * @param address the whole of it, which may hold a secret
   */
  record Web(Link link, String address) implements Place {
    @Override
    public String toString() {
      return link.toString();
    }
  }

  /** In the answer of one of the project's own Camel routes. */
  record Route(String uri) implements Place {}

  /**
   * In a database.
   *
   * @param relation SQL that can follow {@code from}
   */
  record Database(Link link, String relation, @Nullable Capture capture) implements Place {}

  /** A way to read only the rows that have changed. */
  sealed interface Capture {}

  /** What is taken from the database's log. */
  enum Log implements Capture {
    CHANGES,
    CHANGES_AND_DELETES
  }

  /**
   * A column whose value rises whenever a row changes, so that only recent rows need be read.
   *
   * @param lookBack how far before the last position to start, if the column holds times; null for
   *     the usual
   * @param lookBackIds the same, if it holds numbers
   * @param findDeletesEvery how often the whole table is read, to find what is gone; null for never
   */
  record Watermark(
      String column,
      @Nullable Duration lookBack,
      @Nullable Long lookBackIds,
      @Nullable Duration findDeletesEvery)
      implements Capture {}
}
