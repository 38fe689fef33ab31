package io.starwright.config.model;

/** The names of the built-in dimension that says which screens a fact has failed. */
public final class Audit {

  public static final String TABLE = "dim_audit";
  public static final String KEY = "audit_key";

  private Audit() {}
}
