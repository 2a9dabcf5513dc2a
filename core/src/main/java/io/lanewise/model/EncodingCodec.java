package io.lanewise.model;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The part of a model file that holds the features and the target. */
final class EncodingCodec {
  private EncodingCodec() {}

  static void write(Encoding encoding, BlockOutput out) throws IOException {
    List<Feature> features = encoding.isIdentity() ? List.of() : encoding.features();
    out.writeInt(features.size());
    for (Feature feature : features) {
      out.writeBoolean(feature instanceof Feature.Categorical);
      if (feature instanceof Feature.Categorical categorical) {
        out.writeString(categorical.name());
        out.writeStrings(categorical.categories());
        out.writeInt(categorical.fill());
      } else {
        writeNumeric((Feature.Numeric) feature, out);
      }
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
      features.add(
          in.readBoolean()
              ? new Feature.Categorical(in.readString(), in.readStrings(), in.readInt())
              : readNumeric(in));
    }
    Target target = readTarget(in);
    Encoding encoding =
        features.isEmpty()
            ? Encoding.identity(inputs).withTarget(target)
            : Encoding.of(features, target);
    return encoding.withColumns(in.readStrings());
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
