apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-banner
  namespace: {{ .Release.Namespace }}
data:
  text: {{ .Values.text | quote }}
