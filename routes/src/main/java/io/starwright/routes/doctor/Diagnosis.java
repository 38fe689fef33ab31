package io.starwright.routes.doctor;

/** What has come of trying one thing that a project needs. */
public record Diagnosis(Verdict verdict, String subject, String finding) {
  /** Whether a load can count on it. */
  public enum Verdict {
    OK,
    WARNING,
    FAULT,
    /** It cannot be tried without an effect. */
    UNTRIED
  }
}
