package io.starwright.config.model;

import org.jspecify.annotations.Nullable;

/**
 * One of the systems that each know a dimension's members under keys of their own.
 *
 * @param id its bit in a member's mask; null if the warehouse is to choose one
 */
public record SourceSystem(String code, @Nullable Long id) {

  /** The key of a dimension with several sources: a system's code, and a record's id there. */
  public static final String CODE_COLUMN = "source";

  public static final String ID_COLUMN = "source_id";

  /** The systems that know a member: the sum of their ids, and their codes. */
  public static final String MASK_COLUMN = "source_mask";

  public static final String CODES_COLUMN = "source_systems";
}
