// Draws a picture with samebrot::render, and prints its digest.
#include <iostream>
#include <samebrot/output.hpp>

int main() {
  samebrot::Scene scene;
  scene.width = 320;
  scene.height = 180;
  std::cout << samebrot::write_image(scene, {.png = "picture.png"}).digest << '\n';
}
