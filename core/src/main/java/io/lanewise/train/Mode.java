package io.lanewise.train;

/**
 * How many rows each update sees. An update always uses the mean gradient of its rows.
 *
 * @param batchRows the most rows in one update; an epoch's last batch may be shorter
 */
public record Mode(int batchRows) {
  /** An update after every row. */
  public static final Mode ONLINE = new Mode(1);

  /** One update an epoch, on the gradient of all rows. */
  public static final Mode OFFLINE = new Mode(Integer.MAX_VALUE);

  /** Refuses a batch of less than one row. */
  public Mode {
    Require.atLeastOne("the batch size", batchRows);
  }

  /**
   * An update after every {@code rows} rows.
   *
   * @throws IllegalArgumentException if {@code rows} is less than 1
   */
  public static Mode miniBatch(int rows) {
    return new Mode(rows);
  }

  /**
   * Reads {@code online}, {@code offline} or a number of rows, as {@link #toString} writes them.
   *
   * @throws IllegalArgumentException for any other text
   */
  public static Mode parse(String text) {
    if (text.equalsIgnoreCase("online")) {
      return ONLINE;
    }
    if (text.equalsIgnoreCase("offline")) {
      return OFFLINE;
    }
    try {
      return miniBatch(Integer.parseInt(text));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "the batch is '" + text + "'; give a number of rows, online or offline", e);
    }
  }

  boolean isOffline() {
    return batchRows == OFFLINE.batchRows;
  }

  @Override
  public String toString() {
    if (isOffline()) {
      return "offline";
    }
    return batchRows == 1 ? "online" : Integer.toString(batchRows);
  }
}
