module com.example.scoring {
  requires io.lanewise;
  requires jdk.httpserver;
}
