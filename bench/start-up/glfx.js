import fx from 'glfx';

export default function show(picture) {
  const canvas = fx.canvas();
  return canvas.draw(canvas.texture(picture)).sepia(1).update();
}
