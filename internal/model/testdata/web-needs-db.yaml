apiVersion: apps.karmada.io/v1alpha1
kind: Application
metadata: {name: web}
spec: {relatedApplications: [db]}
