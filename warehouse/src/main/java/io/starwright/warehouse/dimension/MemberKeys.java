package io.starwright.warehouse.dimension;

import io.starwright.warehouse.sql.Rows;
import java.util.List;

/**
 * The values by which facts name a dimension's members: its natural key, or an alternate key. Each
 * value has an id, which facts keep, so that they can follow when it comes to mean another member.
 */
public interface MemberKeys {

  /** Tells the key sets of one dimension apart: empty for the natural key. */
  String name();

  /** The columns that hold a key's values: {@code _part1} and so on. */
  List<String> parts();

  /** The relation of {@code _key_id} and the {@link #parts()}. */
  String all();

  /** The keys that were known before this load. */
  String stored();

  /** Gives an id to each new key in a relation of {@link #parts()}. */
  void register(Object keys);

  /**
   * The keys that name no real member: {@code _key_id}, and the {@code _listed_id} of the key under
   * which the member is reported missing.
   */
  Rows absent();

  /**
   * Who each key names: {@code _key_id}, the {@link #parts()}, and {@code _member_id} (or null)
   * from {@code _since} until {@code _until}. A key's spans cover all time.
   */
  String owners();

  /** Records the owners, and returns the {@code _key_id} of each key whose owner has changed. */
  Rows settle();

  /** Whether one key can name different members at different times. */
  boolean changesHands();
}
