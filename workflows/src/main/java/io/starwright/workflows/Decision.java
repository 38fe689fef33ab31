package io.starwright.workflows;

/** An operator's answer to a load that waits. */
public enum Decision {
  APPROVE,
  ABORT
}
