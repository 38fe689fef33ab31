package io.starwright.warehouse.ledger;

import java.util.Locale;

/** What a load counts for each table. */
public enum Count {
  /** Rows in the files that were read. */
  READ,
  /** Rows that waited in quarantine and were taken up again. */
  RELEASED,
  /** Facts, or observations of members, that are new. */
  ADDED,
  /** Rows that took the place of a stored one. */
  CORRECTED,
  /** Rows that were already there, or that repeat another row of their file. */
  UNCHANGED,
  /** Rows that a newer row has overtaken. */
  SUPERSEDED,
  /** Rows that went into one accumulating fact together with a later row of the load. */
  MERGED,
  /** Rows that say that a fact is to go. */
  VOIDED,
  QUARANTINED,
  /** Rows that were read, failed a screen, and were not quarantined. */
  TAGGED,
  /** Facts that were removed, or members that were marked as deleted. */
  DELETED,
  /** Observations that a complete history no longer holds. */
  WITHDRAWN,
  VERSIONS_OPENED,
  VERSIONS_UPDATED,
  VERSIONS_REMOVED,
  INFERRED,
  /** Stored facts that now point to another version or member. */
  REKEYED,
  /** Stored facts with a column that has followed a change to a dimension. */
  RECOMPUTED,
  /** Rows of an aggregate that was computed. */
  GROUPS;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
