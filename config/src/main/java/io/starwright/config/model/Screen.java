package io.starwright.config.model;

/** A rule that every good row meets. */
public record Screen(String name, Snippet check, Action action) {

  /** What happens to a load in which a row fails the check. */
  public enum Action {
    TAG,
    REJECT,
    STOP,
    ASK
  }
}
