package io.lanewise.spark;

import io.lanewise.model.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * A model that is broadcast once and read once in each JVM. It travels as its file, because Kryo
 * would copy a {@link Model} field by field.
 */
final class SharedModel implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] file;
  private transient @Nullable Model model;
  private transient @Nullable SparkContext context;
  private transient @Nullable Broadcast<SharedModel> broadcast;

  SharedModel(Model model) {
    this.model = model.withTrainingState(null);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      this.model.save(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    file = bytes.toByteArray();
  }

  private SharedModel(byte[] file) {
    this.file = file;
  }

  synchronized Model model() {
    if (model == null) {
      try {
        model = Model.load(new ByteArrayInputStream(file));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return model;
  }

  synchronized Broadcast<SharedModel> broadcast(SparkContext current) {
    if (broadcast == null || !current.equals(context)) {
      // A copy: Spark keeps the value, and never cleans up a broadcast that its value refers to.
      broadcast = JavaSparkContext.fromSparkContext(current).broadcast(new SharedModel(file));
      context = current;
    }
    return broadcast;
  }
}
