"""How often synthesized speech passes for its own phrase, and for another one.

    PELDANO_SPEECH_MODEL=tiny python -m benchmarks.pronunciation

It needs espeak-ng and the extra `speech`.
"""

import os
import statistics
import subprocess
import time
from io import BytesIO

import django

PHRASES = {
    "en": [
        "Where is the train station?",
        "I would like a cup of coffee, please.",
        "My sister lives near the river.",
        "What time does the museum open?",
    ],
    "es": [
        "Buenos días, ¿cómo estás?",
        "Me gustaría un café con leche, por favor.",
        "Mi hermana vive cerca del río.",
        "¿A qué hora abre el museo?",
    ],
    "de": [
        "Guten Morgen, wie geht es dir?",
        "Ich möchte eine Tasse Kaffee.",
        "Meine Schwester wohnt am Fluss.",
        "Wann öffnet das Museum?",
    ],
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from apps.core import loop
    from apps.providers.calls import transcribe
    from apps.providers.speech.files import folder_of, local_route
    from apps.speech.alignment import PASS_MARK, align, score_of
    from apps.speech.recording import read_recording

    route = local_route()
    folder_of(route)
    own, other, seconds = [], [], []
    for lang, phrases in PHRASES.items():
        for phrase in phrases:
            speech = subprocess.check_output(["espeak-ng", "-v", lang, "-s140", "--stdout", phrase])
            wav = read_recording(BytesIO(speech)).as_wav()
            start = time.process_time()
            heard = loop.wait(transcribe(route, wav, "audio/wav", lang)).text
            seconds.append(time.process_time() - start)
            for target in phrases:
                passed = score_of(align(target, heard, lang)) >= PASS_MARK
                (own if target == phrase else other).append(passed)
    print(
        f"{route.model}: own phrase {sum(own)}/{len(own)}, another {sum(other)}/{len(other)}, "
        f"median CPU {statistics.median(seconds):.1f} s"
    )


if __name__ == "__main__":
    main()
