/** Reads CSV, TSV, LIBSVM and IDX files, and encodes them for a network. */
module io.lanewise.data {
  requires transitive io.lanewise;
  requires de.siegmar.fastcsv;
  requires static org.jspecify;

  exports io.lanewise.data;
}
