from rest_framework import serializers


class DeleteAccountSerializer(serializers.Serializer[None]):
    password = serializers.CharField(trim_whitespace=False, default="")
