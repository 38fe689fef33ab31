package io.starwright.warehouse.fact;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.sql;

/**
 * Which of two rows with one key is the later: by their own time if they have one, then by their
 * file.
 */
record Precedence(boolean byTime, boolean byFile) {

  /** True where an incoming row {@code s} is older than a stored row or tombstone {@code f}. */
  String isOlder() {
    return compare("<");
  }

  String isNewer() {
    return compare(">");
  }

  private String compare(String sign) {
    String files = byFile ? "s._file " + sign + " f._last_file" : "false";
    return byTime
        ? sql("({s} {sign} {f} or ({s} = {f} and {files}))")
            .with("s", time("s."))
            .with("f", time("f."))
            .with("sign", sign)
            .with("files", files)
            .text()
        : files;
  }

  /** The order that puts the latest of a batch's rows first. */
  String latestFirst() {
    return (byTime ? time("") + " desc, " : "") + "_file desc, _read desc";
  }

  String time(String alias) {
    return byTime ? "coalesce(" + alias + "_changed_at, " + FIRST_MOMENT + ")" : FIRST_MOMENT;
  }
}
