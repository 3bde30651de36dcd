"""What a user would script with transformers, at its fastest: one tile, greedy, one sentence.

usage: smolvlm.py JOB.json

The job names the `repository`, `revision`, `question`, `dtype` and `pictures`. Prints, as JSON,
each draft and the CPU seconds that it took on one thread, once the model is loaded.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoTokenizer

job = json.loads(Path(sys.argv[1]).read_text())
where = {"pretrained_model_name_or_path": job["repository"], "revision": job["revision"]}
dtype = getattr(torch, job["dtype"])
torch.set_num_threads(1)
model = AutoModelForImageTextToText.from_pretrained(**where, dtype=dtype).eval()
tokenizer = AutoTokenizer.from_pretrained(**where)
# The model's own preprocessing, written out because its processor needs torchvision.
tile = f"<fake_token_around_image><global-img>{'<image>' * 64}<fake_token_around_image>"
prompt = f"<|im_start|>User:{tile}{job['question']}<end_of_utterance>\nAssistant:"
inputs = tokenizer(prompt, return_tensors="pt")
ends = tokenizer.convert_tokens_to_ids([".", "<end_of_utterance>"])


@torch.inference_mode()
def draft(path):
    start = time.process_time()
    image = Image.open(path).convert("RGB").resize((512, 512), Image.LANCZOS)
    values = torch.tensor(np.array(image)).permute(2, 0, 1)[None, None] / 127.5 - 1
    ids = model.generate(
        **inputs, pixel_values=values.to(dtype), max_new_tokens=30, eos_token_id=ends
    )
    text = tokenizer.decode(ids[0, inputs.input_ids.shape[1] :], skip_special_tokens=True)
    return {"alt": text.strip(), "seconds": time.process_time() - start}


print(json.dumps([draft(path) for path in job["pictures"]]))
