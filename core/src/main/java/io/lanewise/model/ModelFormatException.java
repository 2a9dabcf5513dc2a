package io.lanewise.model;

import java.io.IOException;

/** Thrown for bytes that are not a whole, undamaged model of a version that this library reads. */
public final class ModelFormatException extends IOException {
  private static final long serialVersionUID = 1;

  ModelFormatException(String message) {
    super(message);
  }
}
