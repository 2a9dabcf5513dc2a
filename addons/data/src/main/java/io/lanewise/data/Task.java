package io.lanewise.data;

/** What a model is to do with its target column. */
public enum Task {
  /** Choose one of the column's distinct values. */
  CLASSIFY,
  /** Estimate the column's number. */
  REGRESS
}
