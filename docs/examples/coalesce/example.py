settings = {"retries": 0}
print(settings.get("retries") ?? 3, settings.get("colour") ?? settings.get("color") ?? "blue")
print(settings.get("size") ?? 1 / 0)
