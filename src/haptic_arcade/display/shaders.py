"""The few shaders there are. They stay small, because a CPU may have to run them."""

import functools

from panda3d import core as panda

_PREAMBLE = "#version 150\n"
_MATRIX = "uniform mat4 p3d_ModelViewProjectionMatrix;\nin vec4 p3d_Vertex;\n"

_LIT_VERTEX = """
    uniform mat4 p3d_ModelMatrix;
    uniform mat4 p3d_ViewMatrixInverse;
    uniform mat4 to_shadow;
    in vec3 p3d_Normal;
    in vec4 tint;
    in vec4 detail;
    out vec4 color;
    out vec3 normal;
    out vec3 shadow_at;
    out vec3 sight;
    out vec3 pattern;
    void main() {
        gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
        vec3 world = (p3d_ModelMatrix * p3d_Vertex).xyz;
        normal = mat3(p3d_ModelMatrix) * p3d_Normal;
        // Looking a little way off the surface keeps it from shadowing itself.
        shadow_at = (to_shadow * vec4(world + 0.004 * normalize(normal), 1.0)).xyz;
        sight = p3d_ViewMatrixInverse[3].xyz - world;
        color = tint;
        pattern = detail.xyz;
    }
    """
# `pattern` is the place in a grid of dots and whether there is one, or the place in the wood.
_LIT_FRAGMENT = """
    uniform sampler2DShadow shadows;
    uniform vec3 toward_lamp;
    in vec4 color;
    in vec3 normal;
    in vec3 shadow_at;
    in vec3 sight;
    in vec3 pattern;
    out vec4 pixel;
    vec3 finish(vec3 shade, vec3 mirrored, float gloss);
    void main() {
        vec3 n = normalize(normal);
        vec3 mirrored = reflect(-normalize(sight), n);
        float lit = texture(shadows, shadow_at);
        float gloss = max(dot(mirrored, toward_lamp), 0.0);
        gloss *= gloss; gloss *= gloss; gloss *= gloss;
        float light = 0.3 + 0.12 * n.z + 0.72 * max(dot(n, toward_lamp), 0.0) * lit;
        pixel = vec4(finish(color.rgb * mix(light, 1.0, color.a), mirrored, gloss * lit), 1.0);
    }
    """
_SOLID = (
    _LIT_VERTEX,
    _LIT_FRAGMENT
    + """
    vec3 finish(vec3 shade, vec3 mirrored, float gloss) {
        vec2 cell = fract(pattern.xy) - 0.5;
        float spot = clamp(1.0 - 130.0 * dot(cell, cell), 0.0, 1.0);
        return (shade + vec3(0.2, 0.18, 0.3) * gloss) * (1.0 + 0.7 * pattern.z * spot);
    }
    """,
)
# The wax mirrors a long lamp that hangs over the y axis.
_WOOD = (
    _LIT_VERTEX,
    _LIT_FRAGMENT
    + """
    uniform sampler2D grain;
    vec3 finish(vec3 shade, vec3 mirrored, float gloss) {
        float pale = texture(grain, pattern.xy).r;
        float lamp = max(1.0 - 45.0 * mirrored.x * mirrored.x, 0.0) * max(mirrored.y, 0.0);
        lamp *= lamp * clamp(8.0 * mirrored.z, 0.0, 1.0);
        vec3 wood = shade * mix(vec3(0.5, 0.36, 0.22), vec3(1.0), pale);
        return wood + vec3(0.1, 0.12, 0.14) * pale * (gloss + 1.3 * lamp);
    }
    """,
)
# Lit only at its corners. The eye lends some light, which rounds it even under a lamp overhead.
_MATTE_VERTEX = """
    uniform mat4 p3d_ModelMatrix;
    uniform mat4 p3d_ViewMatrixInverse;
    uniform mat4 to_shadow;
    uniform vec3 toward_lamp;
    in vec3 p3d_Normal;
    in vec4 tint;
    in vec4 detail;
    out vec3 shade;
    out vec3 shadow_at;
    out vec2 place;
    void main() {
        gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
        vec3 world = (p3d_ModelMatrix * p3d_Vertex).xyz;
        vec3 n = normalize(mat3(p3d_ModelMatrix) * p3d_Normal);
        float facing = max(dot(n, normalize(p3d_ViewMatrixInverse[3].xyz - world)), 0.0);
        float light = 0.3 + 0.4 * facing * facing + 0.12 * n.z;
        light += 0.65 * max(dot(n, toward_lamp), 0.0);
        shade = tint.rgb * mix(light, 1.0, tint.a);
        shadow_at = (to_shadow * vec4(world, 1.0)).xyz;
        place = detail.xy;
    }
    """
_MATTE = (_MATTE_VERTEX, "in vec3 shade; out vec4 pixel; void main() { pixel = vec4(shade, 1.0); }")
_SKINNED = """
    uniform sampler2D skin;
    uniform sampler2DShadow shadows;
    in vec3 shade;
    in vec3 shadow_at;
    in vec2 place;
    out vec4 pixel;
    void main() { pixel = vec4(texture(skin, place).rgb * shade * (LIT), 1.0); }
    """
_BALL = (_MATTE_VERTEX, _SKINNED.replace("LIT", "1.0"))
_PLATES = (_MATTE_VERTEX, _SKINNED.replace("LIT", "0.3 + 0.7 * texture(shadows, shadow_at)"))
_SKY = (
    """
    in vec4 detail;
    out vec2 place;
    void main() {
        gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
        place = detail.xy;
    }
    """,
    """
    uniform sampler2D skin;
    in vec2 place;
    out vec4 pixel;
    void main() { pixel = textureLod(skin, place, 0.0); }
    """,
)

# The normal is a tongue's drift. `detail` is its corner, its place in the cycle, and its size.
_FLAMES = (
    """
    uniform mat4 p3d_ModelViewMatrix;
    uniform mat4 p3d_ProjectionMatrix;
    uniform float time_s;
    in vec3 p3d_Normal;
    in vec4 tint;
    in vec4 detail;
    out vec3 color;
    out vec2 place;
    void main() {
        float cycle = 1.6 * time_s + detail.z, age = fract(cycle);
        vec3 at = p3d_Vertex.xyz + age * p3d_Normal;
        at.xy += (0.4 * detail.w * sin(vec2(5.0, 7.0) * cycle) - 0.5 * p3d_Vertex.xy) * age;
        vec4 seen = p3d_ModelViewMatrix * vec4(at, 1.0);
        // Near the eye it shrinks, so that it neither blinds nor fills the screen many times over.
        float size = min(detail.w * (1.0 - 0.6 * age), 0.11 * max(-seen.z, 0.0));
        float lean = 0.25 * sin(9.0 * cycle) * detail.y;
        seen.xy += size * vec2(0.75 * detail.x + lean, 1.4 * detail.y);
        gl_Position = p3d_ProjectionMatrix * seen;
        color = tint.rgb * vec3(1.0, 1.5 - 1.3 * age, 2.0 - 2.0 * age);
        color *= min(8.0 * age, 1.0) * (1.0 - age * age);
        place = detail.xy;
    }
    """,
    """
    in vec3 color;
    in vec2 place;
    out vec4 pixel;
    void main() {
        float across = place.x * (1.25 + 0.65 * place.y);
        float heat = max(1.0 - across * across - place.y * place.y, 0.0);
        pixel = vec4(color * heat, 1.0);
    }
    """,
)

_DEPTH = (
    "void main() { gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex; }",
    "void main() {}",
)

# Each piece of a line is a quad that measures its distance from that piece, so it is smooth at
# any size. `detail` is the place along and across, and half the length, in halos, then the core.
_NEON = (
    """
    uniform mat4 p3d_ModelMatrix;
    in vec4 tint;
    in vec4 detail;
    out vec4 color;
    out vec4 place;
    out vec2 ground;
    void main() {
        gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
        color = tint;
        place = detail;
        ground = (p3d_ModelMatrix * p3d_Vertex).xy;
    }
    """,
    """
    uniform float haze;
    in vec4 color;
    in vec4 place;
    in vec2 ground;
    out vec4 pixel;
    void main() {
        float away = length(vec2(max(abs(place.x) - place.z, 0.0), place.y));
        float core = clamp((place.w - away) / fwidth(place.y) + 0.5, 0.0, 1.0) * color.a;
        float halo = max(1.0 - away, 0.0);
        vec3 white_hot = color.rgb + 0.25 * color.b * color.b;
        vec3 shade = mix(color.rgb * 0.7 * halo * halo, white_hot, core);
        pixel = vec4(shade * clamp(1.25 - haze * dot(ground, ground), 0.0, 1.0), 1.0);
    }
    """,
)

_FLASH = (
    """
    out vec2 place;
    void main() {
        gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
        place = p3d_Vertex.xy;
    }
    """,
    """
    uniform vec4 p3d_ColorScale;
    in vec2 place;
    out vec4 pixel;
    void main() {
        float away = length(place);
        float ring = max(1.0 - 9.0 * abs(away - 0.88), 0.0);
        float burst = max(1.0 - away, 0.0);
        pixel = vec4(p3d_ColorScale.rgb * (ring * ring + burst * burst * 1.3), 1.0);
    }
    """,
)

_TEXTURED = """
    in vec2 p3d_MultiTexCoord0;
    out vec2 place;
    void main() {
        gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
        place = p3d_MultiTexCoord0;
    }
    """
_SAMPLING = """
    uniform sampler2D p3d_Texture0;
    uniform vec4 p3d_ColorScale;
    in vec2 place;
    out vec4 pixel;
    """
_TEXT = (
    _TEXTURED,
    _SAMPLING
    + "void main() { pixel = p3d_ColorScale * vec4(1, 1, 1, texture(p3d_Texture0, place).a); }",
)
_PICTURE = (_TEXTURED, _SAMPLING + "void main() { pixel = texture(p3d_Texture0, place); }")
_FLAT = (
    _DEPTH[0],
    "uniform vec4 p3d_ColorScale; out vec4 pixel; void main() { pixel = p3d_ColorScale; }",
)

_SOURCES = {
    "solid": _SOLID,
    "wood": _WOOD,
    "matte": _MATTE,
    "ball": _BALL,
    "plates": _PLATES,
    "sky": _SKY,
    "flames": _FLAMES,
    "depth": _DEPTH,
    "neon": _NEON,
    "flash": _FLASH,
    "text": _TEXT,
    "picture": _PICTURE,
    "flat": _FLAT,
}


@functools.cache
def shader(name: str) -> panda.Shader:
    vertex, fragment = _SOURCES[name]
    return panda.Shader.make(
        panda.Shader.SL_GLSL, _PREAMBLE + _MATRIX + vertex, _PREAMBLE + fragment
    )
