package io.lanewise.spark;

import io.lanewise.model.Model;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/** The folder of a saved {@link LanewiseModel}: Spark's metadata, and an ordinary model file. */
final class SavedModel {
  private static final String FILE = "model.lanewise";

  private SavedModel() {}

  private static FileSystem fileSystem(Path file, SparkSession session) throws IOException {
    return file.getFileSystem(session.sessionState().newHadoopConf());
  }

  static final class Writer extends DefaultParamsWriter {
    private final Model model;

    Writer(LanewiseModel stage) {
      super(stage);
      model = stage.model();
    }

    @Override
    public void saveImpl(String folder) {
      super.saveImpl(folder);
      Path file = new Path(folder, FILE);
      try (OutputStream out = fileSystem(file, sparkSession()).create(file, false)) {
        model.save(out);
      } catch (IOException e) {
        throw new UncheckedIOException("cannot write " + file + ": " + e.getMessage(), e);
      }
    }
  }

  static final class Reader extends MLReader<LanewiseModel> {
    @Override
    public LanewiseModel load(String folder) {
      DefaultParamsReader.Metadata metadata =
          DefaultParamsReader.loadMetadata(folder, sparkSession(), LanewiseModel.class.getName());
      Path file = new Path(folder, FILE);
      try (InputStream in = fileSystem(file, sparkSession()).open(file)) {
        LanewiseModel stage = new LanewiseModel(metadata.uid(), new SharedModel(Model.load(in)));
        metadata.getAndSetParams(stage, Option.empty());
        return stage;
      } catch (IOException e) {
        throw new UncheckedIOException("cannot read " + file + ": " + e.getMessage(), e);
      }
    }
  }
}
