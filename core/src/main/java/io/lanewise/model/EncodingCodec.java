package io.lanewise.model;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The part of a model file that holds the features and the target. */
final class EncodingCodec {
  private static final int NUMERIC = 0;
  private static final int CATEGORICAL = 1;
  private static final int ROUNDED = 2;

  private EncodingCodec() {}

  static void write(Encoding encoding, BlockOutput out) throws IOException {
    List<Feature> features = encoding.isIdentity() ? List.of() : encoding.features();
    out.writeInt(features.size());
    for (Feature feature : features) {
      writeFeature(feature, out);
    }
    out.writeBoolean(encoding.target() instanceof Target.Classes);
    if (encoding.target() instanceof Target.Classes classes) {
      out.writeString(classes.name());
      out.writeStrings(classes.labels());
    } else {
      List<Feature.Numeric> columns = ((Target.Values) encoding.target()).columns();
      out.writeInt(columns.size());
      for (Feature.Numeric column : columns) {
        writeNumeric(column, out);
      }
    }
    out.writeStrings(encoding.columns());
  }

  static Encoding read(BlockInput in, int inputs) throws IOException {
    List<Feature> features = new ArrayList<>();
    for (int left = in.readCount(Integer.BYTES); left > 0; left--) {
      features.add(readFeature(in));
    }
    Target target = readTarget(in);
    Encoding encoding =
        features.isEmpty()
            ? Encoding.identity(inputs).withTarget(target)
            : Encoding.of(features, target);
    return encoding.withColumns(in.readStrings());
  }

  private static void writeFeature(Feature feature, BlockOutput out) throws IOException {
    if (feature instanceof Feature.Categorical categorical) {
      out.writeInt(CATEGORICAL);
      out.writeString(categorical.name());
      out.writeStrings(categorical.categories());
      out.writeInt(categorical.fill());
      return;
    }
    Feature.Numeric numeric = (Feature.Numeric) feature;
    boolean rounded = !Double.isNaN(numeric.origin());
    out.writeInt(rounded ? ROUNDED : NUMERIC);
    writeNumeric(numeric, out);
    if (rounded) {
      out.writeDouble(numeric.origin());
    }
  }

  private static Feature readFeature(BlockInput in) throws IOException {
    int kind = in.readInt();
    return switch (kind) {
      case NUMERIC -> readNumeric(in);
      case CATEGORICAL -> new Feature.Categorical(in.readString(), in.readStrings(), in.readInt());
      case ROUNDED -> readNumeric(in).withOrigin(in.readDouble());
      default -> throw in.damaged("a feature is of the unknown kind " + kind);
    };
  }

  private static Target readTarget(BlockInput in) throws IOException {
    if (in.readBoolean()) {
      return new Target.Classes(in.readString(), in.readStrings());
    }
    List<Feature.Numeric> columns = new ArrayList<>();
    for (int left = in.readCount(Integer.BYTES); left > 0; left--) {
      columns.add(readNumeric(in));
    }
    return new Target.Values(columns);
  }

  private static void writeNumeric(Feature.Numeric numeric, BlockOutput out) throws IOException {
    out.writeString(numeric.name());
    out.writeDouble(numeric.center());
    out.writeDouble(numeric.scale());
    out.writeDouble(numeric.fill());
  }

  private static Feature.Numeric readNumeric(BlockInput in) throws IOException {
    return new Feature.Numeric(in.readString(), in.readDouble(), in.readDouble(), in.readDouble());
  }
}
