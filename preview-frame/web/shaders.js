// WebGL throws nothing for a shader that does not compile. It draws nothing, so this raises the error in its place.
for (const { prototype } of [window.WebGLRenderingContext, window.WebGL2RenderingContext].filter(Boolean)) {
  const { compileShader, linkProgram } = prototype;

  prototype.compileShader = function (shader) {
    compileShader.call(this, shader);
    if (this.getShaderParameter(shader, this.COMPILE_STATUS) === false) {
      reportError(new Error(`A shader does not compile: ${this.getShaderInfoLog(shader)?.replaceAll("\0", "")}`));
    }
  };

  prototype.linkProgram = function (program) {
    linkProgram.call(this, program);
    const areCompiled = this.getAttachedShaders(program)?.every((shader) =>
      this.getShaderParameter(shader, this.COMPILE_STATUS),
    );
    if (areCompiled && this.getProgramParameter(program, this.LINK_STATUS) === false) {
      reportError(
        new Error(`A shader program does not link: ${this.getProgramInfoLog(program)?.replaceAll("\0", "")}`),
      );
    }
  };
}
